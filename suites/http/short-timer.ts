import { isWeak } from "../model/events.ts";
import { nameOf } from "../model/exchanges.ts";
import { type Evidence, fail, stopIn, type Verdict } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { proofOf, type Stop } from "../model/stop.ts";
import { formatDuration } from "../model/words.ts";

import { outstaysItsWork } from "../traffic/linger.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { idle, stuck } from "../traffic/scenarios.ts";
import { DISTINCT_MS, stuckRequest } from "../traffic/work.ts";

// `close(); setTimeout(exit, 1000)` outlasts a client-side hold, and loses any request that is a little
// longer. A server with a short deadline differs from it in leaving sooner when it is idle.

/** Longer timers pass for a deadline, which exit/deadline reports. */
const SHORT_TIMER_MS = 1400;

function endsSoon(stop: Stop): boolean {
  return !stop.killed && stop.endedAt - lastServedAt(stop) < SHORT_TIMER_MS;
}

export function shortTimerFollowUp(evidence: Evidence, drained: Stop): Scenario[] {
  const { hints, shutdownTimeoutMs } = evidence.settings;
  if (hints.slow || shutdownTimeoutMs !== undefined || !endsSoon(drained)) return [];
  const held = stopIn(evidence, stuck);
  if (!held) return outstaysItsWork(drained) ? [stuck] : [];
  return endsSoon(held) && held.tookMs > DISTINCT_MS ? [idle] : [];
}

export function judgeShortTimer(evidence: Evidence): Verdict<"short-timer"> | undefined {
  const [held, idling] = [stopIn(evidence, stuck), stopIn(evidence, idle)];
  const request = held && stuckRequest(held);
  if (!held || !idling || request?.outcome !== "cut" || isWeak(request.hold) || !endsSoon(held)) return undefined;
  const cutByTheExit = request.endedAt > Math.max(lastServedAt(held) + DISTINCT_MS, held.endedAt - DISTINCT_MS / 2);
  if (!cutByTheExit || idling.leastMs < held.leastMs - DISTINCT_MS / 2) return undefined;
  const summary = `It exits ${formatDuration(held.tookMs)} after ${held.signal.signal} whether idle or busy, and cut off ${nameOf(request)}.`;
  return fail("short-timer", summary, proofOf(held, request));
}
