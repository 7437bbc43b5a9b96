import type { Event, Timeline } from "../suites/model/events.ts";
import type { EventRef, RuleResult } from "../suites/model/result.ts";
import type { Rule } from "../suites/model/rule.ts";
import type { Combined } from "./repeat.ts";

function locate(events: readonly Event[], timelines: readonly Pick<Timeline, "events">[]): EventRef[] {
  const wanted = new Set(events);
  return timelines.flatMap((timeline, run) =>
    timeline.events.flatMap((each, event) => (wanted.has(each) ? [{ run, event }] : [])),
  );
}

/** Turns a verdict's cause into advice, and its evidence into references to the runs. */
export function ruleResult(
  rule: Rule,
  verdict: Combined,
  timelines: readonly Pick<Timeline, "events">[],
  reproduce: string,
): RuleResult {
  const { status, summary, blockedBy, cause, evidence, tree, patch, untested, rate } = verdict;
  const advice = cause && rule.causes[cause];
  return {
    id: rule.id,
    status,
    summary,
    ...(blockedBy && { blockedBy }),
    ...(advice && { advice: { id: cause, ...advice }, reproduce }),
    ...(evidence && { evidence: locate(evidence, timelines) }),
    ...(tree && { tree }),
    ...(patch && { patch }),
    ...(status === "skip" && untested && { absent: untested }),
    ...(rate && { rate }),
  };
}
