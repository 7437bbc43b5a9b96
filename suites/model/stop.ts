import { type Event, type EventOf, eventsOf, firstEvent, type Timeline } from "./events.ts";
import { type Exchange, exchangesOf, isOpenAt } from "./exchanges.ts";
import { formatDuration } from "./words.ts";

/** An engine reports an exit some time after the sockets close: about 120 ms, and more under load. */
const EXIT_REPORT_LAG_MS = 600;
const IN_TRANSIT_MS = 100;
export const SIGKILL_STATUS = 137;

/** How one start of the target was stopped, and how it ended. */
export interface Stop {
  readonly timeline: Timeline;
  readonly signal: EventOf<"signal">;
  /** The signal arrived between `signal.at` and this. */
  readonly deliveredAt: number;
  readonly signalledOnce: boolean;
  /** It was still running when the grace period ended. */
  readonly killed: boolean;
  /** Its own exit, not the one that SIGKILL caused. */
  readonly exit: EventOf<"exit"> | undefined;
  /** The best estimate of when it ended; infinite if the recording stopped first. */
  readonly endedAt: number;
  /** From the signal to the end. */
  readonly tookMs: number;
  /** The same from `deliveredAt`. A busy engine takes a while to send a signal, so starts are compared by this. */
  readonly leastMs: number;
  /** The signals and the end, for evidence. */
  readonly events: readonly Event[];
}

function estimateDeath(timeline: Timeline, signalAt: number, exit: EventOf<"exit">): number {
  // A connection that was cut while it still answered others was closed on purpose.
  const aliveAt = (eventsOf(timeline, "response").at(-1)?.at ?? -Infinity) - IN_TRANSIT_MS;
  const lastCuts = exchangesOf(timeline)
    .filter(
      (exchange) =>
        exchange.outcome === "cut" && exchange.endedAt > signalAt && (exchange.hold || isOpenAt(exchange, signalAt)),
    )
    .map(({ endedAt }) => endedAt)
    .filter((at) => at > aliveAt && at > exit.at - (exit.lagMs ?? EXIT_REPORT_LAG_MS));
  return lastCuts.length > 0 ? Math.max(...lastCuts) : exit.at;
}

/** When SIGKILL is due. */
export function graceEndOf(timeline: Timeline, graceMs: number): number {
  const hook = firstEvent(timeline, "hook-ended");
  return (hook ?? firstEvent(timeline, "signal") ?? { at: 0 }).at + (hook?.leftMs ?? graceMs);
}

export function stopOf(timeline: Timeline | undefined, graceMs: number): Stop | undefined {
  const signal = timeline && firstEvent(timeline, "signal");
  if (!timeline || !signal) return undefined;

  const exit = firstEvent(timeline, "exit");
  const expired = firstEvent(timeline, "grace-expired");
  const diedAt = exit ? estimateDeath(timeline, signal.at, exit) : Infinity;
  // A deadline equal to the grace period races SIGKILL, and must lose whatever status it ends with.
  const killed = expired !== undefined && (exit?.status === SIGKILL_STATUS || diedAt >= graceEndOf(timeline, graceMs));
  const endedAt = killed ? expired.at : diedAt;
  const deliveredAt = firstEvent(timeline, "signal-delivered")?.at ?? signal.at;
  const ending = killed ? expired : exit;
  return {
    timeline,
    signal,
    deliveredAt,
    signalledOnce: eventsOf(timeline, "signal").length === 1,
    killed,
    exit: killed ? undefined : exit,
    endedAt,
    tookMs: endedAt - signal.at,
    leastMs: Math.max(0, endedAt - deliveredAt),
    events: timeline.events.filter(
      (event) => event.type === "signal" || event.type === "hook-ended" || event === ending,
    ),
  };
}

/** Such as "1.2 s after SIGTERM". */
export function sinceSignal({ signal }: Stop, at: number): string {
  return `${formatDuration(at - signal.at)} after ${signal.signal}`;
}

/** What was asked and how it ended, beside the signals and the exit. */
export function proofOf(stop: Stop, { events }: Exchange): Event[] {
  return [...events.filter((_, index) => index === 0 || index === events.length - 1), ...stop.events];
}
