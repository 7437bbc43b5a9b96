import { PLAIN } from "../../reports/look.ts";
import { renderSummary } from "../../reports/summary.ts";
import { RunError, UsageError } from "../../suites/model/errors.ts";
import type { Result } from "../../suites/model/result.ts";
import type { Tester } from "../check-all.ts";
import { type Prepared, prepareRun } from "../prepared.ts";
import type { CheckOptions } from "./check-options.ts";
import { runPrepared, splitOptions } from "./run.ts";

export { GskitError, RunError, UsageError } from "../../suites/model/errors.ts";
export type { Event } from "../../suites/model/events.ts";
export type { Merged, ResultFile } from "../../suites/model/merged.ts";
export type { Progress, Result, RuleResult, Run, Status } from "../../suites/model/result.ts";
export type { CheckOptions } from "./check-options.ts";

async function runOne(
  given: CheckOptions | undefined,
  testerFor?: (targets: readonly Prepared[]) => Promise<Tester>,
): Promise<Result> {
  const { options, watchers } = splitOptions(given);
  const { targets, outputs } = await prepareRun(options);
  if (targets.length > 1)
    throw new UsageError(
      `The configuration has ${targets.length} targets. Name one with \`target\`, or call checkAll.`,
    );
  const [result] = (await runPrepared(targets, outputs, watchers, await testerFor?.(targets))) as [Result];
  if (result.error) throw new RunError(result.error.message, result.error.details);
  return result;
}

/**
 * Tests one target, as `gskit test` does. A broken rule is a result, not an error.
 * It rejects with a UsageError for wrong options, and with a RunError when the test cannot run.
 */
export function check(given?: CheckOptions): Promise<Result> {
  return runOne(given);
}

/** Runs a campaign on one target, as `gskit chaos` does. If it is cancelled after its first run, it gives the result so far. */
export function chaos(given?: CheckOptions): Promise<Result> {
  return runOne(given, async (targets) => (await import("../chaos/index.ts")).prepareChaos(targets).tester);
}

/** Tests each target of a configuration file. One that cannot run has an `error` in its result. */
export async function checkAll(given?: CheckOptions): Promise<Result[]> {
  const { options, watchers } = splitOptions(given);
  const { targets, outputs } = await prepareRun(options);
  return runPrepared(targets, outputs, watchers);
}

/** What the command prints for a result, with no colour. */
export function summarize(result: Result | readonly Result[]): string {
  return [result]
    .flat()
    .map((each) => renderSummary(each, PLAIN))
    .join("");
}
