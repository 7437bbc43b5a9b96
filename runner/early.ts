import type { Evidence, Rule, Verdict } from "../suites/model/rule.ts";
import { judgeAll } from "./judge.ts";
import { plan, rulesInPlay } from "./plan.ts";

/** The failures for which nothing more is to be recorded, though other rules' starts still run. */
export function knownFailures(rules: readonly Rule[], evidence: Evidence): [string, Verdict][] {
  return [...judgeAll(rules, evidence)].filter(
    ([id, { status }]) => status === "fail" && plan(rulesInPlay(rules, new Set([id])), evidence).length === 0,
  );
}
