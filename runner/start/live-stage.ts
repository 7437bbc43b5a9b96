import type { Outcome, Recorder } from "../../suites/model/events.ts";
import type { Endpoint, OpenHandle, Stage } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { Surroundings } from "../../suites/model/surroundings.ts";
import type { Target } from "../../suites/model/target.ts";
import { deferred, within } from "../../suites/model/waiting.ts";

/** How long data that was sent before the exit may take to arrive. */
const SETTLE_MS = 500;
/** Some programs take two signals in quick succession for one. */
const AFTER_HOOK_MS = 400;

/** Owns every connection of one start, so that none outlives it. */
export class LiveStage implements Stage {
  readonly target: Target;
  readonly endpoint: Endpoint;
  readonly record: Recorder;
  readonly surroundings: Surroundings;
  readonly onLog: Stage["onLog"];
  readonly isAlone: boolean;
  /** Set again once the set-up steps have given what it refers to. */
  settings: Settings;

  signalled: Promise<void> | undefined;
  readonly #open = new Set<OpenHandle>();
  readonly #over = deferred();
  readonly over: Promise<void> = this.#over.promise;
  readonly #whenOver = new Set<() => void>();
  #leftMs: number | undefined;
  #isOver = false;
  #lastId = 0;

  constructor(
    parts: Pick<Stage, "target" | "endpoint" | "settings" | "record" | "surroundings" | "onLog" | "isAlone">,
  ) {
    this.target = parts.target;
    this.endpoint = parts.endpoint;
    this.settings = parts.settings;
    this.record = parts.record;
    this.surroundings = parts.surroundings;
    this.onLog = parts.onLog;
    this.isAlone = parts.isAlone;
    const end = (): void => this.#end();
    this.target.exited.then(end, end);
  }

  #end(): void {
    this.#isOver = true;
    this.#over.resolve();
    for (const listener of this.#whenOver) listener();
    this.#whenOver.clear();
  }

  whenOver(listener: () => void): () => void {
    if (this.#isOver) queueMicrotask(listener);
    else this.#whenOver.add(listener);
    return () => void this.#whenOver.delete(listener);
  }

  isOver(): boolean {
    return this.#isOver;
  }

  enlist(handle: OpenHandle): number {
    this.#open.add(handle);
    void handle.ended.then(() => this.#open.delete(handle));
    // The address may by now belong to another container.
    if (this.#isOver) queueMicrotask(() => handle.close("abandoned"));
    return ++this.#lastId;
  }

  /** The stop begins with a hook, if there is one. To clients that is a lame-duck delay, so the scenarios play on meanwhile. */
  async signal(name: string): Promise<void> {
    const { preStop } = this.target;
    const isFirst = this.signalled === undefined;
    if (!isFirst && preStop) await this.signalled?.then(() => within(AFTER_HOOK_MS, this.over));
    if (!isFirst && this.#isOver) return;
    this.record({ type: "signal", signal: name });
    if (isFirst && preStop) {
      this.signalled = preStop().then(async ({ text, ...ending }) => {
        this.#leftMs = ending.leftMs;
        // A hook that ends with the target was cut short, and did not fail.
        this.record({ type: "hook-ended", ...ending, ...(text && !this.#isOver && { text }) });
        if (!this.#isOver) await this.target.signal(name);
      });
    } else {
      this.signalled ??= this.target.ownStop ? within(this.target.ownStop.hookMs, this.over) : Promise.resolve();
      await this.target.signal(name);
    }
    this.record({ type: "signal-delivered" });
  }

  /** The time from the signal itself to SIGKILL. */
  get graceLeftMs(): number {
    return this.#leftMs ?? this.settings.graceMs;
  }

  /** After the exit: lets connections end, and counts those that never do as cut. */
  async settle(): Promise<void> {
    await within(SETTLE_MS, Promise.all([...this.#open].map(({ ended }) => ended)));
    this.closeAll("cut");
  }

  closeAll(outcome: Outcome): void {
    this.#end();
    for (const handle of this.#open) handle.close(outcome);
  }
}
