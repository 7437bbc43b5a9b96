import { RunError } from "../../suites/model/errors.ts";
import { firstEvent } from "../../suites/model/events.ts";
import type { Scenario, Speech } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { Driver, Target } from "../../suites/model/target.ts";
import { whenAborted } from "../../suites/model/waiting.ts";
import { dialectOf } from "../../suites/traffic/dialect.ts";
import { awaitCalm } from "./calm.ts";
import { LiveStage } from "./live-stage.ts";
import { playStop, prepareAll } from "./play.ts";
import { NotReady, Readiness } from "./readiness.ts";
import type { Recording } from "./recording.ts";

const LOG_LINES_SHOWN = 12;
const EXPLAIN_WAIT_AFTER_MS = 5000;

export interface StartRequest {
  readonly driver: Driver;
  readonly settings: Settings;
  readonly readyTimeoutMs: number;
  readonly scenarios: readonly Scenario[];
  readonly recording: Recording;
  readonly signal: AbortSignal;
  /** Filled in by the first start, so that later ones need no search. */
  readonly learnt: { speech?: Speech };
  onPhase(phase: string): void;
  /** Called when booting is over and the signal is on its way. */
  onUnderWay(memoryBytes: number): void;
}

/** One start of the target, from launch to removal. */
class Start {
  readonly #request: StartRequest;
  readonly #target: Target;
  readonly #readiness: Readiness;
  #stage: LiveStage | undefined;

  constructor(request: StartRequest, target: Target) {
    this.#request = request;
    this.#target = target;
    this.#readiness = new Readiness(target, request.settings, request.learnt.speech);
  }

  async play(): Promise<void> {
    const { scenarios, settings, recording, onPhase, onUnderWay } = this.#request;
    const stage = await this.#unlessItExits("at start-up", this.#boot());
    onPhase("ready");
    const processes = await this.#unlessItExits("right after its first answer", awaitCalm(stage));
    recording.record({ type: "processes", processes });
    const steps = await this.#unlessItExits("before it was signalled", prepareAll(stage, scenarios));

    if (steps.length > 0) await stage.signal(settings.stopSignal);
    onUnderWay(processes.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0));
    if (steps.length === 0) return;
    onPhase(`sent ${settings.stopSignal}`);
    await playStop(
      stage,
      steps,
      scenarios.every(({ endsEarly }) => endsEarly),
    );
  }

  async tearDown(): Promise<void> {
    this.#readiness.stop();
    this.#stage?.closeAll("abandoned");
    this.#request.recording.record({ type: "torn-down" });
    await this.#target.dispose();
  }

  async #boot(): Promise<LiveStage> {
    const { driver, settings, recording, readyTimeoutMs, onPhase } = this.#request;
    const explain = async (): Promise<void> => onPhase(`not ready yet. ${await this.#readiness.describe()}`);
    const explaining = setTimeout(explain, EXPLAIN_WAIT_AFTER_MS).unref();
    const { address, status, otherPorts, speech } = await this.#readiness
      .wait(readyTimeoutMs)
      .finally(() => clearTimeout(explaining));
    this.#readiness.stop();
    driver.adopt(address);
    this.#request.learnt.speech = speech;
    recording.record({
      type: "ready",
      port: address.servicePort,
      otherPorts,
      ...speech,
      path: dialectOf(speech).readiness(settings, "").path,
      status,
    });
    this.#stage = new LiveStage(
      this.#target,
      { endpoint: { ...address, ...speech }, settings, record: recording.record },
      this.#request.scenarios.length === 1,
    );
    return this.#stage;
  }

  async #unlessItExits<T>(when: string, work: Promise<T>): Promise<T> {
    const value = await Promise.race([work, this.#target.exited]);
    const exit = firstEvent(this.#request.recording, "exit");
    if (!exit) return value as T;
    const hint = exit.status === 0 ? " A server has to stay in the foreground." : "";
    throw new NotReady(`The target exited with status ${exit.status} ${when}.${hint}`);
  }
}

function withLogs(error: unknown, recording: Recording): unknown {
  if (!(error instanceof RunError)) return error;
  const lines = recording.lastLogLines(LOG_LINES_SHOWN).map((line) => `  ${line}`);
  const details = lines.length > 0 ? ["Its last output:", ...lines] : [];
  return new (error instanceof NotReady ? NotReady : RunError)(error.message, [...error.details, ...details]);
}

/** Starts the target, plays scenarios on it, and removes it whatever happens. */
export async function runStart(request: StartRequest): Promise<void> {
  const { driver, recording, signal } = request;
  signal.throwIfAborted();
  recording.record({ type: "started" });
  const start = new Start(request, await driver.start(recording.record));
  try {
    await Promise.race([start.play(), whenAborted(signal)]).finally(() => start.tearDown());
  } catch (error) {
    throw withLogs(error, recording);
  }
  signal.throwIfAborted();
}
