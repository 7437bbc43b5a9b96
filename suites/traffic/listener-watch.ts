import { perStage, type Stage } from "../model/scenario.ts";
import { deferred, within } from "../model/waiting.ts";
import type { Call } from "./call.ts";
import { dialectOf } from "./dialect.ts";
import { STALL_MS } from "./probes.ts";
import type { Request } from "./request.ts";
import { glance, type Habits, habitsOf } from "./usual.ts";

const PROBE_INTERVAL_MS = 50;
const READINESS_INTERVAL_MS = 250;
/** Enough to show a stall, and too few to fill a listen queue. */
const MOST_WAITING = 4;

/** Keeps opening new connections after the signal, to see what becomes of them. */
export class ListenerWatch {
  readonly #stage: Stage;
  readonly #habits: Habits;
  readonly #notServing = deferred();
  readonly #onServed: (() => void)[] = [];
  #started = false;
  isServing = true;

  /** Resolves once new connections are turned away or left waiting, or the start is over. */
  readonly notServing: Promise<void> = this.#notServing.promise;

  constructor(stage: Stage, habits: Habits) {
    this.#stage = stage;
    this.#habits = habits;
    void stage.over.then(() => this.#stopServing());
  }

  onServed(listener: () => void): void {
    this.#onServed.push(listener);
  }

  start(): void {
    if (this.#started) return;
    this.#started = true;
    const { probe, probeStatus } = this.#habits;
    void this.#poll({ ...probe, purpose: "probe" }, PROBE_INTERVAL_MS, MOST_WAITING, ({ status }) => {
      if (status === undefined || (status >= 500 && status !== probeStatus)) this.#stopServing();
      else for (const listener of this.#onServed) listener();
    });
    const readiness = dialectOf(this.#stage.endpoint).readiness(this.#stage.settings, "readiness");
    if (readiness.path !== probe.path) void this.#poll(readiness, READINESS_INTERVAL_MS, 1, () => {});
  }

  #stopServing(): void {
    this.isServing = false;
    this.#notServing.resolve();
  }

  async #noticeStall(call: Call): Promise<void> {
    await within(STALL_MS + this.#habits.latencyMs, call.answered);
    if (call.status === undefined) this.#stopServing();
  }

  async #poll(
    request: Request,
    intervalMs: number,
    mostWaiting: number,
    onAnswer: (call: Call) => void,
  ): Promise<void> {
    const stage = this.#stage;
    const beganAt = performance.now();
    const waiting = new Set<Call>();
    while (!stage.isOver()) {
      if (waiting.size < mostWaiting) {
        const call = glance(stage, request);
        waiting.add(call);
        if (request.purpose === "probe") void this.#noticeStall(call);
        void call.answered.then(() => {
          waiting.delete(call);
          if (!stage.isOver()) onAnswer(call);
        });
      }
      // Slowing down bounds the timeline of a long grace period.
      await within(Math.max(intervalMs, (performance.now() - beganAt) / 60), stage.over);
    }
    // A dead container's address neither refuses nor answers, until the next container inherits it.
    for (const call of waiting) call.close("abandoned");
  }
}

export const listenerWatch: (stage: Stage) => Promise<ListenerWatch> = perStage(
  async (stage) => new ListenerWatch(stage, await habitsOf(stage)),
);
