import { NotReady } from "../../suites/model/errors.ts";
import { matcher } from "../../suites/model/step.ts";
import type { Target } from "../../suites/model/target.ts";
import { deferred, within } from "../../suites/model/waiting.ts";
import { formatDuration } from "../../suites/model/words.ts";
import { accountOf } from "../../suites/traffic/steps.ts";
import type { Recording } from "./recording.ts";

/** What a target must show before it is sent anything. */
export interface GateOptions {
  readonly log: string | undefined;
  readonly health: boolean;
}

/** Waits for a log line and a health check. Make it before the target starts, so that no line is missed. */
export class Gate {
  readonly #options: GateOptions;
  readonly #logged = deferred<true>();
  #isStopped = false;
  /** What it is waiting for, while it is. */
  lack: string | undefined;

  constructor(options: GateOptions, recording: Recording) {
    this.#options = options;
    const matches = matcher(options.log ?? "");
    if (options.log) recording.onLog((text) => matches(text) && this.#logged.resolve(true));
    else this.#logged.resolve(true);
  }

  get isSet(): boolean {
    return this.#options.log !== undefined || this.#options.health;
  }

  async pass(target: Target, timeoutMs: number): Promise<void> {
    if (!this.isSet) return;
    const beganAt = performance.now();
    const refuse = (): never => {
      throw new NotReady(
        `The target was not ready within ${formatDuration(timeoutMs)} (--ready-timeout). ${this.lack}`,
      );
    };
    this.lack = `It has not logged "${this.#options.log}".`;
    if (!(await within(timeoutMs, this.#logged.promise))) refuse();
    this.lack = "Its health check has not finished.";
    // Run by gskit and not by the engine, which would wait a whole interval before the first.
    while (this.#options.health && !this.#isStopped) {
      const output = await target.checkHealth();
      if (output?.status === 0) break;
      this.lack = `Its health check ${output ? accountOf(output) : "does not finish"}.`;
      if (performance.now() - beganAt > timeoutMs) refuse();
      await within(Math.min(1000, 50 + (performance.now() - beganAt) / 20), target.exited);
    }
    this.lack = undefined;
  }

  stop(): void {
    this.#isStopped = true;
    this.#logged.resolve(true);
  }
}
