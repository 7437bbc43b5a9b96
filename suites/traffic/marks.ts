import { firstEvent, type Timeline } from "../model/events.ts";
import { exchangesOf, lastEnd } from "../model/exchanges.ts";
import type { StopMarks } from "../model/result.ts";
import { graceEndOf, stopOf } from "../model/stop.ts";
import { lastingFrom, probesOf } from "./probes.ts";

const WATCHING = ["probe", "readiness", "poll", "witness"];

/** The moments of a stop, as the rules reckon them, for reports to draw. */
export function marksOf(timeline: Timeline, graceMs: number): StopMarks | undefined {
  const stop = stopOf(timeline, graceMs);
  if (!stop) return undefined;
  const beganAt = stop.signal.at;
  const hookEndedAt = firstEvent(timeline, "hook-ended")?.at;
  const endedAt = Math.min(
    stop.endedAt,
    firstEvent(timeline, "torn-down")?.at ?? timeline.events.at(-1)?.at ?? beganAt,
  );
  const listenerClosedAt = lastingFrom(probesOf(stop, Infinity), "closed", "unavailable", "error", "stalled")?.beganAt;
  const open = exchangesOf(timeline).filter(
    ({ purpose, outcome }) => !WATCHING.includes(purpose) && outcome !== "refused",
  );
  return {
    beganAt,
    ...(hookEndedAt !== undefined && { hookEndedAt }),
    ...(listenerClosedAt !== undefined && { listenerClosedAt }),
    drainedAt: Math.min(endedAt, lastEnd(open, listenerClosedAt ?? beganAt)),
    endedAt,
    ending: stop.killed ? "killed" : stop.exit ? "exit" : "unseen",
    graceEndsAt: graceEndOf(timeline, graceMs),
  };
}
