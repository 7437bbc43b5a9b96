import { messageOf } from "../suites/model/errors.ts";
import { blocked, type Evidence, inconclusive, type Rule, type Verdict } from "../suites/model/rule.ts";

function judgeSafely(rule: Rule, evidence: Evidence): Verdict {
  try {
    return rule.judge(evidence);
  } catch (error) {
    return inconclusive(`The rule could not be judged, which is a bug in gskit: ${messageOf(error)}`);
  }
}

/** Judges rules in order, so that one cause is reported once. */
export function judgeAll(rules: readonly Rule[], evidence: Evidence): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const rule of rules) {
    const blocker = rule.blockedBy.find((id) => verdicts.get(id)?.status === "fail");
    verdicts.set(rule.id, blocker ? blocked(blocker) : judgeSafely(rule, evidence));
  }
  return verdicts;
}
