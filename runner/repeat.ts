import type { RuleResult, Status } from "../suites/model/result.ts";
import { notRecorded, type Verdict } from "../suites/model/rule.ts";

const WORST_FIRST: readonly Status[] = ["fail", "warn", "inconclusive", "pass", "skip"];
const VERBS = { fail: "Failed", warn: "Warned", inconclusive: "Inconclusive", pass: "Passed" };

export type Combined = Verdict & Pick<RuleResult, "rate">;

/** The worst of a rule's verdicts over the repetitions, with its rate. */
export function combine(verdicts: readonly Verdict[]): Combined {
  const worst =
    WORST_FIRST.map((status) => verdicts.find((verdict) => verdict.status === status)).find(Boolean) ?? notRecorded;
  if (verdicts.length < 2 || worst.status === "skip") return worst;
  const rate = { times: verdicts.filter(({ status }) => status === worst.status).length, of: verdicts.length };
  return { ...worst, rate, summary: `${VERBS[worst.status]} ${rate.times} of ${rate.of} times. ${worst.summary}` };
}
