import { appendFileSync } from "node:fs";
import { inert } from "../../reports/look.ts";
import { matrixOf, renderMatrix } from "../../reports/matrix.ts";
import { renderOverview, renderSummary } from "../../reports/summary.ts";
import { messageOf } from "../../suites/model/errors.ts";
import type { Result } from "../../suites/model/result.ts";
import { type Outputs, usesStandardOutput, writeOutputs } from "../outputs.ts";
import { exitCodeOf } from "../policy.ts";
import { lookOf } from "./terminal.ts";

function streamFor(outputs: Outputs): NodeJS.WriteStream {
  return usesStandardOutput(outputs) ? process.stderr : process.stdout;
}

export function showSummary(result: Result, outputs: Outputs): void {
  const stream = streamFor(outputs);
  stream.write(renderSummary(result, lookOf(stream)));
}

async function tellGitHub(results: readonly Result[], stream: NodeJS.WriteStream): Promise<string[]> {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: summary } = process.env;
  if (GITHUB_ACTIONS !== "true") return [];
  const [{ renderAnnotations }, { renderMarkdown }] = await Promise.all([
    import("../../reports/annotations.ts"),
    import("../../reports/markdown.ts"),
  ]);
  stream.write(renderAnnotations(results));
  try {
    if (summary) appendFileSync(summary, `${renderMarkdown(results)}\n`);
    return [];
  } catch (error) {
    return [`Could not write the job summary: ${messageOf(error)}.`];
  }
}

/** Writes all that follows the summaries, and gives the exit code. */
export async function publish(results: readonly Result[], outputs: Outputs): Promise<number> {
  const stream = streamFor(outputs);
  const matrix = matrixOf(results);
  if (matrix) stream.write(renderMatrix(matrix, lookOf(stream)));
  else if (results.length > 1) stream.write(renderOverview(results, lookOf(stream)));
  const problems = [...(await tellGitHub(results, stream)), ...(await writeOutputs(outputs, results))];
  for (const problem of problems) process.stderr.write(`gskit: ${inert(problem)}\n`);
  return exitCodeOf(results);
}
