import type { Result, RuleResult, Run } from "../suites/model/result.ts";
import stacks from "../targets/adapters/README.md?fixes";
import { type Allowances, adopt } from "./adoption.ts";
import type { Context } from "./context.ts";
import { gapsOf, mayWantOutside } from "./notes.ts";
import { overallVerdict } from "./policy.ts";
import type { Prepared } from "./prepared.ts";
import type { SchedulerOptions } from "./scheduler.ts";
import { fingerprintOf, recognise, withTestedFix } from "./stacks.ts";

export interface Findings extends Pick<Result, "found" | "untested" | "notes"> {
  readonly judged: readonly RuleResult[];
  readonly runs: readonly Run[];
  /** A rule that passed is known to hold, so a known failure of it is out of date. */
  readonly isExhaustive: boolean;
}

export function allowancesOf({ options, selection, secrets }: Prepared, isExhaustive = true): Allowances {
  return {
    knownFailures: options.knownFailures.map((entry) => ({ ...entry, reason: secrets.redact(entry.reason ?? "") })),
    strict: options.strict,
    levels: selection.levels,
    required: selection.required,
    today: new Date().toISOString().slice(0, 10),
    isExhaustive,
  };
}

/** Applies the user's policy to what was judged, and gathers the result. */
export function conclude(
  prepared: Prepared,
  { driver, settings, origin }: SchedulerOptions,
  context: Context,
  findings: Findings,
): Result {
  const { source, options, secrets } = prepared;
  const { judged, runs, found, untested, notes, isExhaustive } = findings;
  const { knownFailures, strict, shard, profile } = options;
  const stack = judged.some(({ advice }) => advice)
    ? recognise(stacks, fingerprintOf(runs, driver.imageVariables ?? [], found))
    : undefined;
  const { stopSignal, receivers, graceMs, routingLagMs, secondSignal, dependencies } = settings;
  const {
    rules,
    stale,
    untested: excused,
  } = adopt(
    judged.map((rule) => ({ ...withTestedFix(rule, stack), summary: secrets.redact(rule.summary) })),
    allowancesOf(prepared, isExhaustive),
  );
  return {
    schemaVersion: 1,
    verdict: stale.length > 0 ? "fail" : overallVerdict(rules, strict),
    target: {
      ...driver.info,
      name: secrets.redact(driver.info.name),
      ...(source.id !== undefined && { id: source.id }),
      ...{ profile, stopSignal, receivers, graceMs, routingLagMs, secondSignal, dependencies },
    },
    ...(strict && { strict }),
    ...(shard && { shard: { ...shard, targets: source.peers } }),
    rules,
    ...(knownFailures.length > 0 && { stale }),
    found,
    untested: [...untested, ...excused, ...gapsOf(driver.info, settings, options.port === "none")],
    notes: [...notes, ...context.notes, ...(mayWantOutside(rules, runs) ? context.caveats : [])].map(secrets.redact),
    durationMs: Math.round(performance.now() - origin),
    runs,
  };
}
