import { messageOf } from "../suites/model/errors.ts";
import { blocked, type Evidence, inconclusive, type Rule, type Verdict } from "../suites/model/rule.ts";

function judgeSafely(rule: Rule, evidence: Evidence): Verdict {
  try {
    return rule.judge(evidence);
  } catch (error) {
    return inconclusive(`The rule could not be judged, which is a bug in gskit: ${messageOf(error)}`);
  }
}

/** A rule may point to another for its cause. That counts only if the trail ends in a failure. */
function traceBlocker(verdict: Verdict, verdicts: ReadonlyMap<string, Verdict>): Verdict {
  let id = verdict.blockedBy;
  for (let steps = 0; id && steps < verdicts.size; steps++) {
    const blocker = verdicts.get(id);
    if (!blocker || blocker.status === "fail") return blocked(id);
    id = blocker.blockedBy;
  }
  return verdict.blockedBy ? inconclusive(`It cannot be judged until ${verdict.blockedBy} can.`) : verdict;
}

/** Judges rules in order, so that one cause is reported once. */
export function judgeAll(rules: readonly Rule[], evidence: Evidence): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const rule of rules) {
    // With no scenario, nothing was asked of the rule, and it says so itself.
    const isWanted = rule.scenarios(evidence.settings).length > 0;
    const blocker = isWanted && rule.blockedBy.find((id) => verdicts.get(id)?.status === "fail");
    verdicts.set(rule.id, blocker ? blocked(blocker) : judgeSafely(rule, evidence));
  }
  for (const [id, { explains }] of verdicts)
    if (explains && verdicts.has(explains)) verdicts.set(explains, blocked(id));
  for (const [id, verdict] of verdicts) verdicts.set(id, traceBlocker(verdict, verdicts));
  return verdicts;
}
