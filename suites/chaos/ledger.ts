import type { Plan } from "../model/chaos.ts";
import { eventsOf } from "../model/events.ts";
import { type Exchange, exchangesOf } from "../model/exchanges.ts";
import type { Settings } from "../model/settings.ts";
import type { Stop } from "../model/stop.ts";
import type { Harm } from "../traffic/harm.ts";
import { lastingFrom, lastServedAt, type Probe, probesOf, STALL_MS } from "../traffic/probes.ts";
import { holdMs } from "../traffic/turns.ts";
import { UPGRADED } from "../websocket/client.ts";
import { RACE_MS, RACES, type Way } from "./book.ts";
import { amountOf } from "./scene.ts";
import { isUsual, type Known, type Survey } from "./survey.ts";
import type { Fate } from "./tally.ts";

/** A throttled process can go this long without a turn. */
const STARVED_MS = 500;
/** A server that cuts work after this long has reached a deadline. */
const DEADLINE_MS = 1500;

/** A handshake that crosses the close of the listener may never get its reset. A real stall holds every probe. */
const MOST_STRAYS = 2;

/** All that the ledger reads. */
export interface Facts {
  readonly stop: Stop;
  readonly plan: Plan;
  readonly settings: Settings;
  readonly survey: Pick<Survey, "quick" | "held"> | undefined;
  readonly troubles: ReadonlySet<number>;
  readonly lagMs: number;
}

export interface Entry {
  readonly exchange: Exchange;
  readonly fate: Fate;
  /** For a request that the server had accepted, what the stop did to it. `stalled` was never accepted, nor turned away. */
  readonly harm?: Harm | "stalled";
}

/** Settles the requests on a timeline. A loss needs proof that the server had the request; anything less is a race. */
class Ledger {
  readonly #facts: Facts;
  readonly #served: readonly Probe[];
  readonly #marginMs: number;
  readonly #frozen: readonly [number, number];
  readonly #closedAt: number;
  /** From when anything that goes wrong may be gskit's own doing. */
  readonly #excusedFrom: number;
  readonly #isStarved: boolean;
  readonly #slowEnds: readonly number[];

  constructor(facts: Facts) {
    const { stop, plan, settings, lagMs } = facts;
    const markAt = (name: string): number =>
      eventsOf(stop.timeline, "milestone").find((mark) => mark.name === name)?.at ?? Infinity;
    const probes = probesOf(stop, Infinity);
    this.#facts = facts;
    // Not from `probes`, which leaves out those just before an exit.
    this.#served = exchangesOf(stop.timeline, "probe").filter(
      ({ status = 500, endedAt }) => status < 500 && endedAt < stop.endedAt,
    ) as Probe[];
    this.#isStarved = amountOf(plan, "starved-cpu") > 0;
    this.#marginMs = RACE_MS + lagMs + (this.#isStarved ? STARVED_MS : 0);
    this.#frozen = [markAt("freeze"), markAt("thaw")];
    this.#closedAt = Math.max(
      stop.deliveredAt,
      lastingFrom(probes, "closed", "unavailable", "error")?.beganAt ?? lastServedAt(stop),
    );
    const forcedAt = settings.secondSignal === "kills" ? eventsOf(stop.timeline, "signal")[1]?.at : undefined;
    this.#excusedFrom = Math.min(forcedAt ?? Infinity, markAt("killed-dependency"));
    this.#slowEnds = exchangesOf(stop.timeline).flatMap(({ hold, outcome, endedAt }) =>
      hold === "slow" && outcome === "complete" ? [endedAt] : [],
    );
  }

  /** The time between two moments in which the target could run. */
  #awake(from: number, to: number): number {
    const [frozenAt, thawedAt] = this.#frozen;
    return to - from - Math.max(0, Math.min(to, thawedAt) - Math.max(from, frozenAt));
  }

  /** Connections are accepted in order, so one that began well after it, and was served while it was open, vouches for it. */
  #wasAccepted({ connectedAt = Infinity, endedAt }: Exchange): boolean {
    return this.#served.some(
      (probe) => this.#awake(connectedAt, probe.beganAt) >= this.#marginMs && probe.endedAt <= endedAt,
    );
  }

  /** A race is over when the listener closes, so what hangs on for long after that was kept and not served. */
  #wasLeftHanging({ connectedAt = Infinity, releasedAt, endedAt, hold }: Exchange, known: Known | undefined): boolean {
    const dueAt = Math.max(
      this.#closedAt,
      hold === "half-body" ? (releasedAt ?? Infinity) : connectedAt + (known?.tookMs ?? 0),
    );
    return !this.#isStarved && this.#awake(dueAt, endedAt) >= STALL_MS + this.#marginMs;
  }

  #isOurDoing(work: Exchange, known: Known | undefined): boolean {
    const { settings, troubles } = this.#facts;
    const { hold, endedAt, connectedAt = 0, releasedAt } = work;
    const atDeadline = endedAt - this.#closedAt > Math.min(DEADLINE_MS, 0.8 * (settings.shutdownTimeoutMs ?? Infinity));
    // A server with few workers is still getting through the queue that we made.
    const wasBusy = this.#slowEnds.some(
      (at) => at > endedAt - (known?.tookMs ?? 0) - STALL_MS && at > this.#closedAt + (known?.tookMs ?? 0),
    );
    const wasLate = hold === "half-body" && (releasedAt ?? endedAt) > connectedAt + holdMs(settings) + 2 * RACE_MS;
    return endedAt >= this.#excusedFrom || troubles.has(0) || wasLate || (atDeadline && (this.#isStarved || wasBusy));
  }

  #knownFor({ hold }: Exchange): Known | undefined {
    const { quick, held = [] } = this.#facts.survey ?? {};
    return hold ? held.find((known) => known.hold === hold) : quick;
  }

  #settleAnswered(work: Exchange, known: Known | undefined): Omit<Entry, "exchange"> {
    const { status = 0, endedAt } = work;
    const { plan, troubles, stop } = this.#facts;
    if (known && isUsual(work, known))
      return {
        fate: "completed",
        ...(work.beganAt < this.#closedAt && endedAt > stop.deliveredAt && { harm: "none" }),
      };
    if (status === 503)
      return this.#wasAccepted(work) &&
        work.beganAt < stop.signal.at &&
        !troubles.has(503) &&
        endedAt < this.#excusedFrom
        ? { fate: "lost", harm: "unavailable" }
        : { fate: "unavailable" };
    // An application may rightly give up on a dependency that we have paused, or on a client that is slow.
    const isOurs =
      status === 408 ||
      troubles.has(status) ||
      amountOf(plan, "paused-dependency") > 0 ||
      this.#isOurDoing(work, known);
    return isOurs ? { fate: "induced" } : { fate: "lost", harm: "changed" };
  }

  #settleRequest(work: Exchange): Omit<Entry, "exchange"> {
    const known = this.#knownFor(work);
    if (work.outcome === "complete") return this.#settleAnswered(work, known);
    const wasTaken = work.status !== undefined || this.#wasAccepted(work);
    if (!wasTaken && !this.#wasLeftHanging(work, known)) return { fate: RACES[work.purpose as Way] };
    if (this.#isOurDoing(work, known)) return { fate: "induced" };
    const { stop } = this.#facts;
    return {
      fate: "lost",
      harm: !wasTaken ? "stalled" : stop.killed && work.endedAt >= stop.endedAt ? "unanswered" : "cut",
    };
  }

  /** A WebSocket or an event stream. One that opened as the stop began may have missed the server's round of goodbyes. */
  #settleStream(stream: Exchange): Omit<Entry, "exchange"> {
    const { stop } = this.#facts;
    const { status, respondedAt = Infinity, outcome, endedAt } = stream;
    if (status !== UPGRADED && !stream.isStream) return { fate: status === undefined ? "accept-queue" : "unavailable" };
    const wasSettled = this.#awake(respondedAt, stop.signal.at) >= this.#marginMs && endedAt > stop.signal.at;
    if (outcome === "complete") return { fate: "completed", ...(wasSettled && { harm: "none" }) };
    const isOurs =
      endedAt <= stop.signal.at ||
      endedAt >= this.#excusedFrom ||
      (this.#isStarved && endedAt - this.#closedAt > DEADLINE_MS);
    if (isOurs || outcome === "abandoned") return { fate: "induced" };
    return wasSettled ? { fate: "lost", harm: "cut" } : { fate: "accept-queue" };
  }

  settle(exchange: Exchange): Omit<Entry, "exchange"> {
    const { purpose, connectedAt, status, outcome } = exchange;
    if (connectedAt === undefined) return { fate: "connection" };
    if (purpose in RACES) return this.#settleRequest(exchange);
    if (purpose === "websocket" || purpose === "sse") return this.#settleStream(exchange);
    if (purpose !== "probe" && purpose !== "readiness") return { fate: "induced" };
    if (status !== undefined) return { fate: status < 500 ? "completed" : "unavailable" };
    const hangs = this.#wasLeftHanging(exchange, undefined) && !this.#isOurDoing(exchange, undefined);
    return hangs ? { fate: "lost", harm: "stalled" } : { fate: outcome === "abandoned" ? "induced" : "accept-queue" };
  }
}

/** One entry for each request on the timeline. A bare connection is not a request. */
export function entriesOf(facts: Facts): Entry[] {
  const ledger = new Ledger(facts);
  const entries = exchangesOf(facts.stop.timeline)
    .filter(({ method }) => method !== "")
    .map((exchange): Entry => ({ exchange, ...ledger.settle(exchange) }));
  if (entries.filter(({ harm }) => harm === "stalled").length > MOST_STRAYS) return entries;
  return entries.map((entry) =>
    entry.harm === "stalled" ? { exchange: entry.exchange, fate: "accept-queue" } : entry,
  );
}
