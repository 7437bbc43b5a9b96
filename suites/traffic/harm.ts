import { durationOf, type Exchange } from "../model/exchanges.ts";
import type { Evidence } from "../model/rule.ts";
import type { Stop } from "../model/stop.ts";
import { endWithoutSignal } from "./control.ts";
import { lastServedAt } from "./probes.ts";
import { holdMs } from "./turns.ts";
import { usualAnswers, usualFor } from "./usual.ts";

/** How much longer than usual a request may wait before the server counts as having dropped it. */
const OVERDUE_MS = 2000;
/** A handler that answers this soon after the drain begins was told to. */
const CANCELLED_WITHIN_MS = 400;

/** `excused` is a request that ended badly through no fault that this rule judges. */
export type Harm = "none" | "cut" | "unanswered" | "unavailable" | "changed" | "excused";

export type Answer = Pick<Exchange, "status" | "bytes">;

/** Timestamps, counters and ids move a body's size a little. */
export function isAlike(a: Answer, b: Answer): boolean {
  const sizeTolerance = a.bytes === 0 || b.bytes === 0 ? 0 : Math.max(8, 0.15 * b.bytes);
  return a.status === b.status && Math.abs(a.bytes - b.bytes) <= sizeTolerance;
}

/** Even a small change tells, in an answer that comes early and just as the drain begins. */
function gaveUp(stop: Stop, work: Exchange, usual: Exchange): boolean {
  const early = durationOf(work) < durationOf(usual) - CANCELLED_WITHIN_MS / 2;
  const atTheSignal = [stop.deliveredAt, lastServedAt(stop)].some((at) => work.endedAt - at < CANCELLED_WITHIN_MS);
  return work.hold === "slow" && early && atTheSignal && (work.bytes !== usual.bytes || work.status !== usual.status);
}

function harmToResponse(evidence: Evidence, stop: Stop, work: Exchange): Harm {
  const usuals = usualAnswers(evidence, work).filter(({ outcome }) => outcome === "complete");
  const [usual] = usuals;
  const status = work.status ?? 0;
  if (!usual) return "excused";

  const varies = usuals.some((other) => !isAlike(other, usual));
  const isUsual = usuals.some((other) => isAlike(work, other)) || (varies && status < 400 && work.bytes > 0);
  if (isUsual && usuals.some((other) => !gaveUp(stop, work, other))) {
    // One that finished before the signal was sure to have arrived shows nothing.
    const wasHeld = work.hold === "slow" ? work.endedAt > stop.deliveredAt + 50 : work.releasedAt !== undefined;
    return wasHeld ? "none" : "excused";
  }
  // A stream may be ended with any status.
  if (work.hold === "open-stream") return "excused";
  // Our own probes may have used up a rate limit, and a strict read timeout needs no signal.
  if (work.hold !== "slow" && (status === 429 || status === 408)) return "excused";
  return status === 503 ? "unavailable" : "changed";
}

function harmToUnanswered(evidence: Evidence, stop: Stop, work: Exchange): Harm {
  const usual = usualFor(evidence, work);
  const dueAt = work.hold === "slow" ? work.beganAt + (usual ? durationOf(usual) : Infinity) : work.releasedAt;
  if (stop.killed && work.endedAt >= stop.endedAt) {
    return work.endedAt > (dueAt ?? Infinity) + OVERDUE_MS ? "unanswered" : "excused";
  }
  const timedOut = work.hold === "half-body" && endWithoutSignal(evidence, work.hold);
  if (work.outcome === "abandoned" || (timedOut && durationOf(timedOut) < durationOf(work) + CANCELLED_WITHIN_MS))
    return "excused";
  // If gskit itself was late in finishing the request, the server's deadline was right to cut it.
  const heldFrom = work.purpose === "work" ? work.beganAt : lastServedAt(stop);
  const heldUntil = Math.max(heldFrom, stop.deliveredAt) + holdMs(evidence.settings);
  const heldTooLong = work.hold !== "slow" && Math.min(work.endedAt, work.releasedAt ?? Infinity) > heldUntil + 200;
  return heldTooLong ? "excused" : "cut";
}

/** What the shutdown did to a request that the server had accepted. */
export function harmTo(evidence: Evidence, stop: Stop, work: Exchange): Harm {
  return (work.outcome === "complete" ? harmToResponse : harmToUnanswered)(evidence, stop, work);
}
