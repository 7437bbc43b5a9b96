import { type Exchange, lastEnd, nameOf, openAtSignal } from "../model/exchanges.ts";
import { allStops, type Evidence, fail, stopIn, type Verdict, warn } from "../model/rule.ts";
import { alone, type Scenario } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise } from "../model/words.ts";
import { LINGER_LIMIT_MS, lingerOf } from "./linger.ts";
import { lastServedAt, servedUntil } from "./probes.ts";
import { idle, stuck } from "./scenarios.ts";
import { DISTINCT_MS, finalDrain, stuckRequest, timedWork } from "./work.ts";

/** The start that connections share when all that they can do to each other is delay the exit. */
export const OCCUPANTS = "occupants";
/** More than Go's polling delay. */
const LATE_MS = 600;
/** A server that was not waiting for some work exits within this time of the rest. */
const ALONE_MS = 100;

/** The quickest that one signal ever ended the server: any lame-duck delay and fixed sleep, and no more. */
export function quickestExitMs(evidence: Evidence): number {
  return Math.min(...allStops(evidence).flatMap(({ signalledOnce, leastMs }) => (signalledOnce ? [leastMs] : [])));
}

/** When nothing of ours was work any longer. */
function workDoneAt(stop: Stop): number {
  // A hinted call that ends in an error may be a stream that was held to the deadline.
  const finished = timedWork(stop).filter(
    ({ outcome, hold, status = 0 }) => outcome === "complete" && (hold !== "slow" || status < 400),
  );
  return lastEnd(finished, servedUntil(stop) ? stop.signal.at : lastServedAt(stop));
}

/** How much longer it stayed than it does after its work, and than it ever took. Other work shortens each. */
function overstayOf(evidence: Evidence, stop: Stop): { lateMs: number; slowerMs: number } {
  const drained = finalDrain(evidence);
  return {
    lateMs: stop.endedAt - workDoneAt(stop) - (drained ? lingerOf(drained).ms : 0),
    slowerMs: stop.leastMs - quickestExitMs(evidence),
  };
}

/** Whether the server stayed longer than it does when its clients hang up. */
function exitWasHeld(evidence: Evidence, stop: Stop): boolean {
  if (stop.killed) return true;
  const { lateMs, slowerMs } = overstayOf(evidence, stop);
  if (Math.min(lateMs, slowerMs) > LINGER_LIMIT_MS) return true;
  const deadline = stopIn(evidence, stuck);
  if (!deadline || deadline.leastMs < quickestExitMs(evidence) + LATE_MS / 2) return false;
  // A busy engine can report an exit a second late, so the deadline may have come as early as the request's end.
  const requestMs = (stuckRequest(deadline)?.endedAt ?? deadline.endedAt) - deadline.deliveredAt;
  const earliestMs = Math.max(requestMs, deadline.leastMs - LINGER_LIMIT_MS / 2);
  return lateMs > LATE_MS && stop.tookMs > earliestMs - DISTINCT_MS && stop.leastMs < deadline.tookMs + DISTINCT_MS;
}

export function isShared(stop: Stop): boolean {
  return stop.timeline.scenarios.length > 1;
}

function outstayer(stop: Stop, connections: readonly Exchange[]): Exchange | undefined {
  const last = connections.find(({ endedAt }) => endedAt === lastEnd(connections, -Infinity));
  return last && last.endedAt > workDoneAt(stop) + LATE_MS ? last : undefined;
}

/** Of these connections, the one that outstayed the work longest in a start whose exit was held. */
export function holderAmong(evidence: Evidence, stop: Stop, connections: readonly Exchange[]): Exchange | undefined {
  const last = outstayer(stop, connections);
  return last && exitWasHeld(evidence, stop) ? last : undefined;
}

/** Holding the exit until SIGKILL fails, and holding it until the server gives up warns. */
export function judgeHolder<Cause extends string>(stop: Stop, holder: Exchange, cause: Cause): Verdict<Cause> {
  const proof = proofOf(stop, holder);
  const held = `${capitalise(holder.isStream && !holder.label ? `the stream on ${holder.path}` : nameOf(holder))} kept it running`;
  return stop.killed
    ? fail(cause, `${held} until SIGKILL.`, proof)
    : warn(cause, `${held} for ${sinceSignal(stop, stop.endedAt)}.`, proof);
}

/** Connections that were open at the end of a shared start may be innocent, so each suspect gets a start of its own. */
export function splitSuspect(evidence: Evidence, scenario: Scenario, ...purposes: string[]): Scenario[] {
  const stop = stopIn(evidence, scenario);
  if (!stop || !outstayer(stop, openAtSignal(stop.timeline, ...purposes))) return [];
  if (exitWasHeld(evidence, stop)) return isShared(stop) ? [alone(scenario)] : [];
  // Work in this start, or in those that it is compared with, may be hiding a part of the delay.
  const { lateMs, slowerMs } = overstayOf(evidence, stop);
  if (Math.max(lateMs, slowerMs) <= LINGER_LIMIT_MS || Math.min(lateMs, slowerMs) <= LINGER_LIMIT_MS / 2) return [];
  return [...(isShared(stop) ? [alone(scenario)] : []), ...(slowerMs <= LINGER_LIMIT_MS ? [idle] : [])];
}

/** Work that the server overlooks still finishes, if something else keeps the process alive meanwhile. */
export function wasSheltered(evidence: Evidence, stop: Stop, own: readonly Exchange[], ...kin: string[]): boolean {
  const others = timedWork(stop).filter((work) => !own.includes(work) && !kin.includes(work.purpose));
  return (
    isShared(stop) &&
    own.length > 0 &&
    (exitWasHeld(evidence, stop) || lastEnd(others, -Infinity) > lastEnd(own, 0) - ALONE_MS)
  );
}
