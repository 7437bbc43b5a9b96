import { verdictOf } from "../suites/model/merged.ts";
import type { Profile } from "../suites/model/profiles.ts";
import type { Result } from "../suites/model/result.ts";
import { failsGate, type RuleResult } from "../suites/model/result.ts";
import { inconclusive, type Rule, type Verdict } from "../suites/model/rule.ts";
import type { Settings } from "../suites/model/settings.ts";
import type { Selection } from "./options/selection.ts";

export const EXIT_CODES = { pass: 0, fail: 1, usage: 2, inconclusive: 3, couldNotRun: 4 } as const;

/** Why a rule does not apply to this target on this platform, if it does not. */
export function whyNotApplicable(
  { id, suitsWorkers }: Rule,
  { hasPort, rollsOut }: Settings,
  { skips }: Profile,
  { required }: Selection,
): string | undefined {
  if (!hasPort && !suitsWorkers) return "Not applicable to a target with no port.";
  if (rollsOut && id === "signal/second") return "Not applicable on a cluster, which cannot send a second signal.";
  return required.has(id) || !skips[id] ? undefined : `${skips[id]} --require tests it anyway.`;
}

/** A rule's verdict in the light of what the user asked for. */
export function applySelection(
  id: string,
  verdict: Verdict | undefined,
  { selected, required, levels }: Selection,
): Verdict {
  if (!verdict || !selected.has(id))
    return { status: "skip", summary: levels.get(id) === "off" ? "Turned off." : "Not selected." };
  const { status, blockedBy, summary } = verdict;
  // Otherwise leaving a failing rule out would turn the rules behind it green. One that is turned off is meant to.
  if (blockedBy && !selected.has(blockedBy) && levels.get(blockedBy) !== "off")
    return inconclusive(`It cannot be judged while ${blockedBy} fails, and that rule is not selected.`);
  return status === "skip" && !blockedBy && required.has(id)
    ? inconclusive(`Required, but not exercised. ${summary}`)
    : verdict;
}

export function overallVerdict(
  rules: readonly Pick<RuleResult, "status" | "known">[],
  strict: boolean,
): Result["verdict"] {
  if (rules.some((rule) => failsGate(rule, strict))) return "fail";
  const statuses = new Set(rules.map(({ status }) => status));
  const judgedAny = statuses.has("pass") || statuses.has("warn");
  return statuses.has("inconclusive") || !judgedAny ? "inconclusive" : "pass";
}

/** A failure outranks a target that could not run, which outranks a doubt. */
export function exitCodeOf(results: readonly Result[]): number {
  const verdict = verdictOf(results);
  return verdict !== "fail" && results.some(({ error }) => error) ? EXIT_CODES.couldNotRun : EXIT_CODES[verdict];
}
