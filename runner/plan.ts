import type { Evidence, Rule } from "../suites/model/rule.ts";
import type { Scenario } from "../suites/model/scenario.ts";
import { judgeAll } from "./judge.ts";

/** The selected rules, and those that could block them. */
export function rulesInPlay(rules: readonly Rule[], selected: ReadonlySet<string>): Rule[] {
  const needed = new Set(selected);
  for (const rule of rules.toReversed()) if (needed.has(rule.id)) for (const id of rule.blockedBy) needed.add(id);
  return rules.filter(({ id }) => needed.has(id));
}

/** A scenario that shares nothing has run only once it has had a start to itself. */
function notYetRun(scenarios: readonly Scenario[], { timelines }: Evidence): Scenario[] {
  const hasRun = ({ id, shares }: Scenario): boolean =>
    timelines.some(
      (timeline) => timeline.scenarios.includes(id) && (shares !== undefined || timeline.scenarios.length === 1),
    );
  return scenarios.filter(
    (scenario, index) => !hasRun(scenario) && scenarios.findIndex(({ id }) => id === scenario.id) === index,
  );
}

function groupIntoStarts(scenarios: readonly Scenario[]): Scenario[][] {
  const starts = new Map<string | Scenario, Scenario[]>();
  for (const scenario of scenarios.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))) {
    const key = scenario.shares ?? scenario;
    starts.set(key, [...(starts.get(key) ?? []), scenario]);
  }
  const isLong = (start: readonly Scenario[]): number => Number(start.some(({ long }) => long));
  // The more scenarios share a start, the likelier that one of them holds it until SIGKILL.
  return [...starts.values()].sort((a, b) => isLong(b) - isLong(a) || b.length - a.length);
}

function followUps(rules: readonly Rule[], evidence: Evidence): Scenario[] {
  const verdicts = judgeAll(rules, evidence);
  const inDoubt = new Set<string>();
  return rules.flatMap((rule) => {
    // Following up on a rule that may yet be blocked could waste a whole grace period.
    if (rule.blockedBy.some((id) => inDoubt.has(id) || verdicts.get(id)?.status === "fail")) return [];
    const scenarios = notYetRun(rule.followUp?.(evidence) ?? [], evidence);
    if (scenarios.length > 0) inDoubt.add(rule.id);
    return scenarios;
  });
}

/** The starts of the next round, each a list of scenarios. A scenario runs at most once shared and once alone, so the rounds end. */
export function plan(rules: readonly Rule[], evidence: Evidence): Scenario[][] {
  const opening = notYetRun(
    rules.flatMap((rule) => rule.scenarios(evidence.settings)),
    evidence,
  );
  return groupIntoStarts(opening.length > 0 ? opening : notYetRun(followUps(rules, evidence), evidence));
}

/** The splits that are already called for while the longest start still runs. Unlike other follow-ups, they never depend on it. */
export function planAhead(rules: readonly Rule[], evidence: Evidence): Scenario[][] {
  const verdicts = judgeAll(rules, evidence);
  const shared = new Set(evidence.timelines.flatMap(({ scenarios }) => scenarios));
  const wanted = rules.flatMap((rule) => (verdicts.get(rule.id)?.blockedBy ? [] : (rule.followUp?.(evidence) ?? [])));
  return groupIntoStarts(
    notYetRun(
      wanted.filter(({ id }) => shared.has(id)),
      evidence,
    ),
  );
}

/** The starts that should not wait for the end of the round. */
export function planUrgent(rules: readonly Rule[], evidence: Evidence): Scenario[][] {
  return groupIntoStarts(
    notYetRun(
      rules.flatMap((rule) => rule.urgent?.(evidence) ?? []),
      evidence,
    ),
  );
}
