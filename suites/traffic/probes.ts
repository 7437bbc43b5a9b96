import { durationOf, type Exchange, exchangesOf } from "../model/exchanges.ts";
import type { Stop } from "../model/stop.ts";
import { usualAnswers } from "./usual.ts";

export const STALL_MS = 1000;
/** A dying process closes its listener and its connections together, in no fixed order. */
export const DEATH_GUARD_MS = 100;

/** `closed` covers a forwarder that accepts and then hangs up, as a published port does. */
export type Fate = "served" | "closed" | "unavailable" | "error" | "stalled";

export interface Probe extends Exchange {
  readonly fate: Fate;
}

function fateOf(probe: Exchange, usual: Exchange | undefined, until: number): Fate | undefined {
  const { status, respondedAt, connectedAt, endedAt, outcome } = probe;
  if (status !== undefined) {
    if ((respondedAt ?? Infinity) > until) return undefined;
    if (status < 500 || status === usual?.status) return "served";
    return status === 503 ? "unavailable" : "error";
  }
  const waitedMs = Math.min(endedAt, until) - (connectedAt ?? Infinity);
  if (waitedMs >= STALL_MS + (usual ? durationOf(usual) : 0)) return "stalled";
  return endedAt <= until && outcome !== "abandoned" ? "closed" : undefined;
}

/** The new connections whose fate was known by `until`. Later ones may have met a dead target. */
export function probesOf(stop: Stop, until: number, purpose: "probe" | "readiness" = "probe"): Probe[] {
  const horizon = Math.min(until, stop.endedAt - DEATH_GUARD_MS);
  const probes = exchangesOf(stop.timeline, purpose);
  // The last is the warmest.
  const usual = probes[0] && usualAnswers({ timelines: [stop.timeline] }, probes[0]).at(-1);
  return probes.flatMap((probe) => {
    const fate = fateOf(probe, usual, horizon);
    return fate ? [{ ...probe, fate }] : [];
  });
}

/** The first probe of the closing streak with these fates. One alone may be a stray. */
export function lastingFrom(probes: readonly Probe[], ...fates: Fate[]): Probe | undefined {
  const start = probes.findLastIndex(({ fate }) => !fates.includes(fate)) + 1;
  return probes.length - start >= 2 ? probes[start] : undefined;
}

/** When the server last took a new request as usual: the end of any lame-duck delay. */
export function lastServedAt(stop: Stop): number {
  return probesOf(stop, Infinity).findLast(({ fate }) => fate === "served")?.beganAt ?? stop.signal.at;
}

/** Whether it was still serving new requests when it ended, or at some earlier moment. */
export function servedUntil(stop: Stop, until: number = Infinity): boolean {
  const probes = probesOf(stop, until - DEATH_GUARD_MS);
  const turnedAway = lastingFrom(probes, "closed", "unavailable", "error", "stalled");
  return probes.some(({ fate }) => fate === "served") && !turnedAway;
}
