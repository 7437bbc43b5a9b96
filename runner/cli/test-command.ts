import { renderJson } from "../../reports/json.ts";
import { renderOverview, renderSummary } from "../../reports/summary.ts";
import { RunError } from "../../suites/model/errors.ts";
import { checkAll } from "../check-all.ts";
import { sourcesOf } from "../options/sources.ts";
import type { TypedOptions } from "../options/table.ts";
import { exitCodeOf } from "../policy.ts";
import { prepare } from "../prepared.ts";
import { requireWritable, STANDARD_OUTPUT, writeReport } from "./outputs.ts";
import { lookOf } from "./terminal.ts";
import { watched } from "./watched.ts";

export async function runTest(typed: TypedOptions): Promise<number> {
  const targets = (await sourcesOf(typed)).map(prepare);
  const json = targets[0]?.options.json;
  if (json && json !== STANDARD_OUTPUT) requireWritable("json", json);

  const stream = json === STANDARD_OUTPUT ? process.stderr : process.stdout;
  const results = await watched((watchers, clearProgress) =>
    checkAll(targets, watchers, (result) => {
      clearProgress();
      if (result.error && targets.length === 1) throw new RunError(result.error.message, result.error.details);
      stream.write(renderSummary(result, lookOf(stream)));
    }),
  );
  if (results.length > 1) stream.write(renderOverview(results, lookOf(stream)));
  if (json) writeReport(json, renderJson(results));
  return exitCodeOf(results);
}
