import type { Observation, Outcome, RequestInfo } from "../model/events.ts";
import type { Stage, Wire } from "../model/scenario.ts";
import type { Answer } from "../traffic/harm.ts";
import { isUsual, type Known } from "./survey.ts";
import { type Fate, Tally } from "./tally.ts";

/** A request that ends this soon after it was sent cannot be shown to have reached the application. */
export const RACE_MS = 100;

/** How a request travelled, which is also its purpose on a timeline. */
export type Way = "on-new" | "on-kept" | "on-session";
export const RACES = { "on-new": "accept-queue", "on-kept": "idle-close", "on-session": "stream" } as const;

/** One request that has ended. Times are `performance.now()`. */
export interface Attempt extends Answer {
  readonly request: RequestInfo;
  readonly way: Way;
  readonly known: Known;
  readonly beganAt: number;
  /** Undefined if it never had a connection. */
  readonly sentAt: number | undefined;
  readonly releasedAt?: number | undefined;
  readonly outcome: Outcome;
}

/**
 * Settles each request as it ends, if that can be done, and forgets it. The few that need the rest of the
 * stop to be judged go on the timeline.
 */
export class Book {
  readonly tally: Tally = new Tally();
  /** For clients whose requests are entered here and not recorded. */
  readonly wire: Wire;
  /** The statuses, with 0 for a cut, that the load brought about before any signal. */
  readonly troubles: Set<number> = new Set();
  /** Counted apart from the fates, so that the totals can be checked. */
  begun = 0;
  kept = 0;
  isStopping = false;
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.wire = {
      endpoint: stage.endpoint,
      settings: stage.settings,
      record: () => {},
      enlist: (handle) => stage.enlist(handle),
    };
  }

  #settle({ request, way, known, sentAt, outcome, status, bytes }: Attempt, now: number): Fate | undefined {
    const isHeld = request.hold !== undefined;
    if (sentAt === undefined) return "connection";
    if (outcome === "abandoned") return "induced";
    if (outcome === "complete" && isUsual({ status, bytes }, known))
      return isHeld && this.isStopping ? undefined : "completed";
    if (status === 429 || (status === 503 && !(isHeld && this.isStopping))) return "unavailable";
    if (status === undefined && now - sentAt < RACE_MS) return RACES[way];
    if (this.isStopping) return undefined;
    this.troubles.add(outcome === "complete" ? (status ?? 0) : 0);
    return "induced";
  }

  #keep({ request: { method, path, hold }, way, beganAt, sentAt, releasedAt, outcome, status, bytes }: Attempt): void {
    const exchange = this.#stage.enlist({ ended: Promise.resolve(), close: () => {} });
    const events: [Observation | false, number | undefined][] = [
      [{ type: "request", exchange, purpose: way, method, path, ...(hold && { hold }) }, beganAt],
      [{ type: "connected", exchange }, sentAt],
      [releasedAt !== undefined && { type: "released", exchange }, releasedAt],
      [status !== undefined && { type: "response", exchange, status }, undefined],
      [{ type: "end", exchange, outcome, bytes }, undefined],
    ];
    for (const [observation, when] of events) if (observation) this.#stage.record(observation, when);
    this.kept += 1;
  }

  /** Returns whether its client should go on. After the signal, each stops at its first real setback. */
  enter(attempt: Attempt): boolean {
    const now = performance.now();
    const fate = this.#settle(attempt, now);
    const isTimed = fate === "completed" && attempt.request.hold === undefined;
    if (fate) this.tally.add(fate, attempt.beganAt, isTimed ? now - attempt.beganAt : undefined);
    else this.#keep(attempt);
    return (
      !this.isStopping || fate === "idle-close" || (attempt.outcome === "complete" && isUsual(attempt, attempt.known))
    );
  }
}
