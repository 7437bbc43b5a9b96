import { durationOf, type Exchange } from "../model/exchanges.ts";
import type { Evidence } from "../model/rule.ts";
import type { Stop } from "../model/stop.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { holdMs } from "../traffic/scenarios.ts";
import { usualFor } from "../traffic/usual.ts";

/** How much longer than usual a request may wait before the server counts as having dropped it. */
const OVERDUE_MS = 2000;
/** A handler that answers this soon after the drain begins was told to. */
const CANCELLED_WITHIN_MS = 400;

/** `excused` is a request that ended badly through no fault that this rule judges. */
export type Harm = "none" | "cut" | "unanswered" | "unavailable" | "changed" | "excused";

function isCutShort(stop: Stop, work: Exchange, usual: Exchange): boolean {
  if (work.bytes === usual.bytes) return false;
  if (work.bytes === 0) return true;
  if (work.hold !== "slow") return false;
  // Bodies and timings vary, so it takes both to show a handler that gave up.
  const early = durationOf(work) < durationOf(usual) - CANCELLED_WITHIN_MS / 2;
  const atTheSignal = [stop.deliveredAt, lastServedAt(stop)].some((at) => work.endedAt - at < CANCELLED_WITHIN_MS);
  return early && (atTheSignal || work.bytes < usual.bytes / 2);
}

function harmToResponse(stop: Stop, work: Exchange, usual: Exchange | undefined): Harm {
  const status = work.status ?? 0;
  const answeredUnasked = work.hold !== "slow" && work.releasedAt === undefined;
  if (usual?.status === undefined) return "excused";
  if (status === usual.status) {
    if (isCutShort(stop, work, usual)) return "changed";
    return answeredUnasked ? "excused" : "none";
  }
  if (status < 400 && usual.status < 400) return "none";
  // Our own probes may have used up a rate limit, and a strict read timeout needs no signal.
  if (status === 429 || status === 408) return "excused";
  return status === 503 ? "unavailable" : "changed";
}

function harmToUnanswered(evidence: Evidence, stop: Stop, work: Exchange, usual: Exchange | undefined): Harm {
  const dueAt = work.hold === "slow" ? work.beganAt + (usual ? durationOf(usual) : Infinity) : work.releasedAt;
  if (stop.killed && work.endedAt >= stop.endedAt) {
    return work.endedAt > (dueAt ?? Infinity) + OVERDUE_MS ? "unanswered" : "excused";
  }
  if (work.outcome === "abandoned") return "excused";
  // If gskit itself was late in finishing the request, the server's deadline was right to cut it.
  const heldUntil = Math.max(work.beganAt, stop.deliveredAt) + holdMs(evidence.settings);
  const heldTooLong = work.hold !== "slow" && Math.min(work.endedAt, work.releasedAt ?? Infinity) > heldUntil + 200;
  return heldTooLong ? "excused" : "cut";
}

/** What the shutdown did to a request that the server had accepted. */
export function harmTo(evidence: Evidence, stop: Stop, work: Exchange): Harm {
  const usual = usualFor(evidence, work);
  return work.outcome === "complete"
    ? harmToResponse(stop, work, usual)
    : harmToUnanswered(evidence, stop, work, usual);
}
