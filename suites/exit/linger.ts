import { exchangesOf, isOpenAt, lastEnd } from "../model/exchanges.ts";
import type { Stop } from "../model/stop.ts";
import { lastServedAt, probesOf } from "../traffic/probes.ts";

/** Supervisors that poll vary by 2 s. */
export const LINGER_LIMIT_MS = 2500;

export interface Linger {
  readonly ms: number;
  /** A request was open to the end, so the server's work was never done. */
  readonly unfinished: boolean;
  /** It answered new connections to the end. */
  readonly listening: boolean;
}

/** How long the process stayed after its last request ended and its listener closed. */
export function lingerOf(stop: Stop): Linger {
  const work = exchangesOf(stop.timeline, "work");
  const probes = probesOf(stop, Infinity);
  const lastAnswered = probes.findLast(({ status }) => status !== undefined);
  const doneAt = lastEnd([...work, ...(lastAnswered ? [lastAnswered] : [])], lastServedAt(stop));
  return {
    ms: Math.max(0, stop.endedAt - doneAt),
    unfinished: work.some(
      (request) => request.outcome !== "complete" && isOpenAt(request, stop.endedAt - 1) && stop.killed,
    ),
    listening: lastAnswered !== undefined && lastAnswered === probes.at(-1),
  };
}
