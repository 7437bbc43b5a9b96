import type { Event } from "../../suites/model/events.ts";
import { failsGate, type Result, type RuleResult, type Run, type Status } from "../../suites/model/result.ts";
import type { Fragments } from "./fragments.ts";

/** One piece of a rule's evidence. Its number is the same in the rule's list and on the timeline. */
export interface Citation {
  /** The rule's fragment. */
  readonly rule: string;
  readonly number: number;
  readonly run: Run;
  readonly runFragment: string;
  readonly event: Event;
}

export interface Finding {
  readonly rule: RuleResult;
  readonly fragment: string;
  readonly citations: readonly Citation[];
}

const STATUS_ORDER: readonly Status[] = ["fail", "inconclusive", "warn", "pass", "skip"];
/** More would bury the timeline in numbers. */
const MOST_CITATIONS = 20;

export function needsAttention({ rule }: Finding): boolean {
  return rule.status !== "pass" && rule.status !== "skip";
}

/** Every rule with its evidence looked up, the gravest first. */
export function findingsOf({ rules, runs, strict }: Result, fragments: Fragments): Finding[] {
  const rank = ({ rule }: Finding): number => (failsGate(rule, strict) ? -1 : STATUS_ORDER.indexOf(rule.status));
  return rules
    .map((rule, index): Finding => {
      const fragment = fragments.rules[index] ?? "";
      const citations = (rule.evidence ?? [])
        .flatMap((ref) => {
          const run = runs[ref.run];
          const event = run?.events[ref.event];
          return run && event ? [{ run, event, runFragment: fragments.runs[ref.run] ?? "" }] : [];
        })
        .slice(0, MOST_CITATIONS)
        .map((cited, position): Citation => ({ ...cited, rule: fragment, number: position + 1 }));
      return { rule, fragment, citations };
    })
    .sort((a, b) => rank(a) - rank(b));
}
