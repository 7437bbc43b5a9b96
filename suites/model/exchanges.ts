import { type Event, type EventOf, firstEvent, type Outcome, type RequestInfo, type Timeline } from "./events.ts";

/** One request, stream or socket, folded from its events. */
export interface Exchange extends RequestInfo {
  readonly beganAt: number;
  readonly connectedAt: number | undefined;
  readonly releasedAt: number | undefined;
  readonly respondedAt: number | undefined;
  readonly endedAt: number;
  readonly status: number | undefined;
  readonly goodbye: EventOf<"goodbye"> | undefined;
  /** It was shown to be a stream, and not a single answer that is late. */
  readonly isStream: boolean;
  readonly outcome: Outcome;
  readonly bytes: number;
  readonly events: readonly Event[];
}

type Recorded = Pick<Timeline, "events">;

const folded = new WeakMap<Recorded, Exchange[]>();

function fold(timeline: Recorded): Exchange[] {
  const grouped = new Map<number, Event[]>();
  for (const event of timeline.events) {
    if (event.type === "request") grouped.set(event.exchange, [event]);
    else if ("exchange" in event) grouped.get(event.exchange)?.push(event);
  }
  const exitAt = firstEvent(timeline, "exit")?.at ?? Infinity;
  const lastAt = timeline.events.at(-1)?.at ?? 0;

  return [...grouped.values()].map((events) => {
    const { type: _type, exchange: _id, at, ...request } = events[0] as EventOf<"request">;
    const response = firstEvent({ events }, "response");
    const end = firstEvent({ events }, "end");
    return {
      ...request,
      beganAt: at,
      connectedAt: firstEvent({ events }, "connected")?.at,
      releasedAt: firstEvent({ events }, "released")?.at,
      respondedAt: response?.at,
      // A dead container's sockets may never be seen to close.
      endedAt: Math.max(at, Math.min(end?.at ?? lastAt, exitAt)),
      status: response?.status,
      goodbye: firstEvent({ events }, "goodbye"),
      isStream: firstEvent({ events }, "streaming") !== undefined,
      outcome: end?.outcome ?? "abandoned",
      bytes: end?.bytes ?? 0,
      events,
    };
  });
}

/** The exchanges with one of these purposes, or all of them, in the order that they began. */
export function exchangesOf(timeline: Recorded, ...purposes: string[]): Exchange[] {
  const all = folded.get(timeline) ?? fold(timeline);
  folded.set(timeline, all);
  return all.filter(({ purpose }) => purposes.length === 0 || purposes.includes(purpose));
}

export function isOpenAt(exchange: Exchange, at: number): boolean {
  return exchange.connectedAt !== undefined && exchange.connectedAt <= at && exchange.endedAt > at;
}

/** The exchanges with one of these purposes that were open when the stop signal was sent, or a late scene was set. */
export function openAtSignal(timeline: Recorded, ...purposes: string[]): Exchange[] {
  const signal = firstEvent(timeline, "scene-set") ?? firstEvent(timeline, "signal");
  return exchangesOf(timeline, ...purposes).filter((exchange) => signal && isOpenAt(exchange, signal.at));
}

export function durationOf(exchange: Exchange): number {
  return exchange.endedAt - exchange.beganAt;
}

export function lastEnd(exchanges: readonly Exchange[], otherwise: number): number {
  return exchanges.reduce((last, { endedAt }) => Math.max(last, endedAt), otherwise);
}

export function nameOf({ method, path, hold, label }: RequestInfo): string {
  if (label) return label;
  if (hold === "half-body") return `a half-sent ${method}`;
  if (hold === "half-head") return "half a request head";
  if (hold === "closed-window") return "a response held back by flow control";
  return `${method} ${path}`;
}
