import { firstEvent } from "../model/events.ts";
import { lastEnd } from "../model/exchanges.ts";
import type { Stop } from "../model/stop.ts";
import { lastServedAt, probesOf } from "./probes.ts";
import { timedWork } from "./work.ts";

/** Supervisors that poll vary by 2 s. */
export const LINGER_LIMIT_MS = 2500;

export interface Linger {
  readonly ms: number;
  /** It answered new connections to the end. */
  readonly listening: boolean;
}

/** How long the process stayed after its last request ended and its listener closed. */
export function lingerOf(stop: Stop): Linger {
  const work = timedWork(stop);
  const probes = probesOf(stop, Infinity);
  const lastAnswered = probes.findLast(({ status }) => status !== undefined);
  const doneAt = lastEnd(
    [...work, ...(lastAnswered ? [lastAnswered] : [])],
    Math.max(lastServedAt(stop), firstEvent(stop.timeline, "hook-ended")?.at ?? 0),
  );
  return {
    ms: Math.max(0, stop.endedAt - doneAt),
    listening: lastAnswered !== undefined && lastAnswered === probes.at(-1),
  };
}

/** It stayed longer after its work than an engine takes to report an exit, so a timer may be what it waited for. */
export function outstaysItsWork(stop: Stop): boolean {
  return lingerOf(stop).ms > 200;
}
