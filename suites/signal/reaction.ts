import { eventsOf } from "../model/events.ts";
import { exchangesOf } from "../model/exchanges.ts";
import type { Stop } from "../model/stop.ts";
import { formatDuration } from "../model/words.ts";
import { lastingFrom, probesOf } from "../traffic/probes.ts";

/** Close codes that mean "I am leaving". Others may be the application's own timeouts. */
const LEAVING_CODES = [1001, 1012];

export interface Reaction {
  readonly afterMs: number;
  readonly what: string;
}

/** The first sign on the wire that the first signal was noticed. A log line is none: a wrapper may write it. */
export function reactionIn(stop: Stop): Reaction | undefined {
  const { timeline, signal } = stop;
  const until = eventsOf(timeline, "signal")[1]?.at ?? Infinity;
  const probes = probesOf(stop, until);
  // A server with one worker stalls new connections with or without a signal.
  const servesSeveral = exchangesOf(timeline, "witness").every(({ status }) => status !== undefined);
  const goodbye = eventsOf(timeline, "goodbye").find(
    ({ at, code }) => at > signal.at && LEAVING_CODES.includes(code ?? 0),
  );

  const signs: [number | undefined, string][] = [
    [lastingFrom(probes, "closed", "unavailable", "error")?.beganAt, "turned new connections away"],
    [servesSeveral ? lastingFrom(probes, "stalled", "closed")?.beganAt : undefined, "stopped serving new connections"],
    [lastingFrom(probesOf(stop, until, "readiness"), "unavailable", "error")?.endedAt, "failed its readiness check"],
    [goodbye?.at, "closed its WebSockets"],
    [stop.exit && stop.endedAt, "exited"],
  ];
  return signs
    .flatMap(([at, what]) => (at !== undefined && at < until ? [{ afterMs: at - signal.at, what }] : []))
    .sort((a, b) => a.afterMs - b.afterMs)[0];
}

export function describeReaction({ afterMs, what }: Reaction, signal: string): string {
  return `It ${what} ${formatDuration(afterMs)} after ${signal}.`;
}
