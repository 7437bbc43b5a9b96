import { type EventOf, eventsOf } from "../model/events.ts";
import { blocked, fail, inconclusive, notFound, notRecorded, pass, type Rule, type Verdict } from "../model/rule.ts";
import { type Stop, sinceSignal } from "../model/stop.ts";
import { count } from "../model/words.ts";
import { drain } from "../traffic/scenarios.ts";
import { finalDrain, lostWork } from "../traffic/work.ts";

/** Standard output and standard error travel apart, so lines this close together may have changed places. */
const CROSSING_MS = 100;

const causes = {
  missing: {
    cause:
      "The cleanup is skipped, or is begun and not awaited. Output that is buffered and never flushed looks the same, and so does a mistyped --cleanup-log.",
    fix: "Await every cleanup step, and flush the logger, before exiting.",
  },
  "out-of-order": {
    cause: "The steps of the cleanup run at the same time, or in another order than the one given.",
    fix: "Await each step before starting the next.",
  },
};

/** The milestone that the runner records for each line that matches a --cleanup-log. */
export function cleanupMark(index: number): string {
  return `cleanup-${index}`;
}

function judgeLines(stop: Stop, patterns: readonly string[]): Verdict<keyof typeof causes> {
  const marks = eventsOf(stop.timeline, "milestone").filter(({ at }) => at >= stop.signal.at);
  let last: EventOf<"milestone"> | undefined;
  const follows = (mark: EventOf<"milestone">): boolean =>
    !last ||
    (mark.stream === last.stream ? marks.indexOf(mark) > marks.indexOf(last) : mark.at > last.at - CROSSING_MS);

  for (const [index, pattern] of patterns.entries()) {
    const matches = marks.filter(({ name }) => name === cleanupMark(index));
    const next = matches.find(follows);
    const proof = [...matches.slice(0, 1), ...(last ? [last] : []), ...stop.events];
    if (matches.length === 0)
      return fail("missing", `It exited ${sinceSignal(stop, stop.endedAt)} without logging "${pattern}".`, proof);
    if (!next) return fail("out-of-order", `It logged "${pattern}" before "${patterns[index - 1]}".`, proof);
    last = next;
  }
  return pass(
    `It logged ${count(patterns.length, "cleanup line")}${patterns.length > 1 ? ", in order," : ""} before it exited.`,
  );
}

export const cleanupLogged: Rule<keyof typeof causes> = {
  id: "cleanup/logged",
  requirement: "The log lines named by --cleanup-log appear, in order, between the stop signal and the exit.",
  method: "gskit reads the target's standard output and standard error in the start in which every request finished.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  suitsWorkers: true,
  scenarios: ({ cleanupLogs }) => (cleanupLogs.length > 0 ? [drain] : []),

  judge(evidence) {
    const { cleanupLogs } = evidence.settings;
    if (cleanupLogs.length === 0)
      return notFound("cleanup", "Name the lines that a whole cleanup logs with --cleanup-log.");
    const stop = finalDrain(evidence);
    if (!stop) return notRecorded;
    const verdict = judgeLines(stop, cleanupLogs);
    if (verdict.cause !== "missing") return verdict;
    if (stop.killed) return blocked("exit/prompt");
    return lostWork(stop) ? inconclusive("A request was cut, so there was no clean drain to clean up after.") : verdict;
  },
};
