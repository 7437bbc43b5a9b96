import type { Outcome, Recorder } from "../../suites/model/events.ts";
import type { Endpoint, OpenHandle, Stage, Wire } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { Target } from "../../suites/model/target.ts";
import { deferred, within } from "../../suites/model/waiting.ts";

/** How long data that was sent before the exit may take to arrive. */
const SETTLE_MS = 500;

/** Owns every connection of one start, so that none outlives it. */
export class LiveStage implements Stage {
  readonly target: Target;
  readonly endpoint: Endpoint;
  readonly settings: Settings;
  readonly record: Recorder;
  readonly isAlone: boolean;
  readonly #open = new Set<OpenHandle>();
  readonly #over = deferred();
  readonly over: Promise<void> = this.#over.promise;
  #isOver = false;
  #lastId = 0;

  constructor(target: Target, { endpoint, settings, record }: Omit<Wire, "enlist">, isAlone: boolean) {
    this.isAlone = isAlone;
    this.target = target;
    this.endpoint = endpoint;
    this.settings = settings;
    this.record = record;
    const end = (): void => this.#end();
    target.exited.then(end, end);
  }

  #end(): void {
    this.#isOver = true;
    this.#over.resolve();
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

  async signal(name: string): Promise<void> {
    this.record({ type: "signal", signal: name });
    await this.target.signal(name);
    this.record({ type: "signal-delivered" });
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
