import { blocked, type Evidence, type Rule, type Verdict } from "../model/rule.ts";
import { missedTheDelay, replayLate } from "../traffic/late.ts";
import { drain, stuck } from "../traffic/scenarios.ts";
import { newConnections } from "./new-connections.ts";

/** Work is held until the server stops taking connections, so one that never does cannot be judged this way. */
function neverStopsServing(evidence: Evidence): boolean {
  return newConnections.judge(evidence).cause === "keeps-serving";
}

/**
 * Completes a rule about one kind of connection. Each needs a server that drains and exits, and the
 * starts that show how long those usually take.
 */
export function connectionRule<Cause extends string>(rule: Omit<Rule<Cause>, "blockedBy">): Rule<Cause> {
  return {
    ...rule,
    sighted: rule.judge,
    blockedBy: ["signal/forwarded", "http/in-flight", "exit/prompt"],
    scenarios: (settings) => [stuck, drain, ...rule.scenarios(settings)],
    followUp(evidence) {
      if (neverStopsServing(evidence)) return [];
      const late = replayLate(evidence, rule.scenarios(evidence.settings), rule.judge(evidence).status);
      return late.length > 0 ? late : (rule.followUp?.(evidence) ?? []);
    },
    judge(evidence): Verdict<Cause> {
      const verdict = missedTheDelay(evidence, rule.scenarios(evidence.settings)) ?? rule.judge(evidence);
      return verdict.status !== "skip" && neverStopsServing(evidence) ? blocked(newConnections.id) : verdict;
    },
  };
}
