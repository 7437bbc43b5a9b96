import { accessSync, constants, existsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { renderJson } from "../../reports/json.ts";
import { renderSummary } from "../../reports/summary.ts";
import { messageOf, RunError, UsageError } from "../../suites/model/errors.ts";
import { check } from "../check.ts";
import type { TypedOptions } from "../options/table.ts";
import { EXIT_CODES } from "../policy.ts";
import { watchForInterruption } from "./interruption.ts";
import { openProgress } from "./progress.ts";
import { lookOf } from "./terminal.ts";

const STANDARD_OUTPUT = "-";

function requireWritable(file: string): void {
  const existing = existsSync(file) ? file : dirname(file);
  try {
    if (!existsSync(existing)) throw new Error(`there is no folder ${existing}`);
    const isFolder = statSync(existing).isDirectory();
    if (file.endsWith("/") || isFolder === (existing === file))
      throw new Error(isFolder ? "it is a folder" : `${existing} is not a folder`);
    accessSync(existing, constants.W_OK);
  } catch (error) {
    throw new UsageError(`--json cannot write ${file}: ${messageOf(error)}.`);
  }
}

function writeReport(file: string, text: string): void {
  try {
    if (file === STANDARD_OUTPUT) process.stdout.write(text);
    else writeFileSync(file, text);
  } catch (error) {
    throw new RunError(`Could not write ${file}: ${messageOf(error)}.`);
  }
}

export async function runTest(typed: TypedOptions): Promise<number> {
  const { json } = typed;
  if (json && json !== STANDARD_OUTPUT) requireWritable(json);

  const signal = watchForInterruption();
  const progress = await openProgress(process.stderr);
  signal.addEventListener("abort", () =>
    progress.show({ type: "activity", key: "stop", text: "cleaning up; interrupt again to leave at once" }),
  );
  const result = await check(typed, { signal, onProgress: progress.show }).finally(progress.clear);

  const stream = json === STANDARD_OUTPUT ? process.stderr : process.stdout;
  stream.write(renderSummary(result, lookOf(stream)));
  if (json) writeReport(json, renderJson(result));
  return EXIT_CODES[result.verdict];
}
