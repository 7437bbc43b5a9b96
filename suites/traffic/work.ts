import { isWeak } from "../model/events.ts";
import { type Exchange, exchangesOf, isOpenAt, lastEnd } from "../model/exchanges.ts";
import { type Evidence, stopIn } from "../model/rule.ts";
import type { Stop } from "../model/stop.ts";
import { probesOf, servedUntil } from "./probes.ts";
import { briefDrain, drain } from "./scenarios.ts";

/** Two starts that end closer together than this may have ended for the same reason. */
export const DISTINCT_MS = 400;
/** A forwarder may reorder connections that begin closer together than this. */
const REORDER_MS = 20;

/** The requests that the server is known to have taken, and had not answered when the signal came. */
export function acceptedWork(stop: Stop, purpose: string = "work"): Exchange[] {
  const served = probesOf(stop, Infinity).filter(({ fate }) => fate === "served");
  return exchangesOf(stop.timeline, purpose).filter((work) => {
    if (work.beganAt < stop.signal.at) return isOpenAt(work, stop.signal.at);
    // Otherwise it may have raced the listener's close, unless a later connection was still served.
    return served.some((probe) => isOpenAt(work, probe.beganAt - REORDER_MS) && isOpenAt(work, probe.endedAt));
  });
}

/** Of the requests that were stuck at the signal, the one that the server waited for longest. */
export function stuckRequest(stop: Stop): Exchange | undefined {
  const open = exchangesOf(stop.timeline, "stuck").filter((request) => isOpenAt(request, stop.signal.at));
  return open.findLast(({ endedAt }) => endedAt > lastEnd(open, 0) - DISTINCT_MS);
}

/** It took work until it cut some. Either it sleeps and dies, or the work itself kept it going. */
export function endedWhileServing(stop: Stop): boolean {
  const cut = acceptedWork(stop).find(({ outcome }) => outcome === "cut");
  return cut !== undefined && cut.endedAt - stop.signal.at > DISTINCT_MS && servedUntil(stop, cut.endedAt);
}

/** The start in which the server had the best chance to finish its work and leave. */
export function finalDrain(evidence: Evidence): Stop | undefined {
  return stopIn(evidence, briefDrain) ?? stopIn(evidence, drain);
}

/** Everything in flight after the signal that was meant to finish. */
export function timedWork({ timeline, signal }: Stop): Exchange[] {
  return exchangesOf(timeline).filter(
    ({ hold, purpose, endedAt }) => hold && purpose !== "stuck" && purpose !== "half-head" && endedAt > signal.at,
  );
}

/** Some request was cut, so the exit that followed says nothing about a clean drain. */
export function lostWork(stop: Stop): boolean {
  return acceptedWork(stop).some(({ outcome, hold }) => outcome !== "complete" && !isWeak(hold));
}
