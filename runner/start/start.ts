import { cleanupMark } from "../../suites/cleanup/logged.ts";
import { NotReady, RunError } from "../../suites/model/errors.ts";
import { firstEvent, type ProcessInfo } from "../../suites/model/events.ts";
import type { AfterSignal, Endpoint, Scenario } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { SetUpStep } from "../../suites/model/step.ts";
import type { Surroundings } from "../../suites/model/surroundings.ts";
import type { Driver, Target } from "../../suites/model/target.ts";
import { undoingOnFailure } from "../../suites/model/undo.ts";
import { whenAborted, within } from "../../suites/model/waiting.ts";
import { dialectOf } from "../../suites/traffic/dialect.ts";
import type { Secrets } from "../options/secrets.ts";
import { awaitCalm, awaitWorker } from "./calm.ts";
import { awaitSignOfLife, lastStraw } from "./death.ts";
import { Gate, type GateOptions } from "./gate.ts";
import { LiveStage } from "./live-stage.ts";
import { playStop, prepareAll } from "./play.ts";
import { type Learnt, Readiness } from "./readiness.ts";
import type { Recording } from "./recording.ts";
import { type Gains, pathAliases, runSetUp, withGains } from "./set-up.ts";
import { watchForStalls } from "./stalls.ts";

const LOG_LINES_SHOWN = 12;
const EXPLAIN_WAIT_AFTER_MS = 5000;
const AFTER_GATE_MS = 200;
/** The endpoint of a worker, or of a server that is still starting. No scenario for those connects to it. */
const NOWHERE: Endpoint = { host: "127.0.0.1", port: 0, protocol: "http/1.1", tls: false };

export interface StartRequest {
  readonly driver: Driver;
  readonly settings: Settings;
  readonly surroundings: Surroundings;
  readonly readyTimeoutMs: number;
  readonly gate: GateOptions;
  /** The steps to take once it is ready, and what earlier ones gave. */
  readonly setUp: { readonly steps: readonly SetUpStep[]; readonly gains: Gains };
  readonly secrets: Secrets;
  /** What may explain a target that does not get ready. */
  readonly caveats: readonly string[];
  readonly scenarios: readonly Scenario[];
  readonly recording: Recording;
  readonly signal: AbortSignal;
  /** Filled in by the first start, so that later ones need no search. */
  readonly learnt: Learnt;
  onPhase(phase: string): void;
  /** Called when booting is over and the signal is on its way. */
  onUnderWay(processes: readonly ProcessInfo[]): void;
}

/** One start of the target, from launch to removal. */
class Start {
  readonly #request: StartRequest;
  readonly #target: Target;
  readonly #readiness: Readiness;
  readonly #gate: Gate;
  /** As far as they are known before its own set-up. */
  readonly #settings: Settings;
  readonly #stopWatching: () => void;
  #stage: LiveStage | undefined;

  constructor(request: StartRequest, target: Target, gate: Gate) {
    this.#request = request;
    this.#gate = gate;
    this.#stopWatching = watchForStalls(request.recording.record);
    this.#settings = withGains(request.settings, request.setUp.gains);
    this.#target = target;
    this.#readiness = new Readiness(target, this.#settings, request.learnt, {
      isVouchedFor: gate.isSet,
      isHurried: request.scenarios[0]?.moment !== undefined,
    });
  }

  async play(): Promise<void> {
    const { scenarios, settings, recording, onPhase, onUnderWay } = this.#request;
    const moment = scenarios[0]?.moment;
    const stage =
      moment === "start-up" ? this.#setStage(NOWHERE) : await this.#unlessItExits("at start-up", this.#boot());
    onPhase("ready");
    const processes = moment ? [] : await this.#unlessItExits("right after its first answer", awaitCalm(stage));
    if (!moment) recording.record({ type: "processes", processes });
    if (moment !== "start-up") await this.#unlessItExits("during its set-up", this.#setUp(stage));
    const steps = await this.#unlessItExits("before it was signalled", this.#prepare(stage));

    if (steps.length > 0) await stage.signal(settings.stopSignal);
    onUnderWay(processes);
    if (steps.length === 0) return;
    onPhase(`sent ${settings.stopSignal}`);
    await playStop(
      stage,
      steps,
      scenarios.every(({ endsEarly }) => endsEarly),
    );
  }

  async tearDown(): Promise<void> {
    this.#stopWatching();
    this.#gate.stop();
    this.#readiness.stop();
    this.#stage?.closeAll("abandoned");
    const { recording, surroundings, scenarios } = this.#request;
    recording.record({ type: "torn-down" });
    await this.#target.dispose();
    // A scenario that was cut short may have left them paused.
    if (scenarios.some(({ exclusive }) => exclusive))
      await Promise.all(surroundings.dependencies.map((each) => each.resume()));
  }

  async #findEndpoint(timeoutMs: number): Promise<Endpoint> {
    const { driver, settings, recording, learnt } = this.#request;
    const { address, status, otherPorts, speech } = await this.#readiness.wait(timeoutMs);
    this.#readiness.stop();
    driver.adopt(address);
    learnt.speech = speech;
    learnt.hasHomePage ||= status !== 404;
    recording.record({
      type: "ready",
      port: address.servicePort,
      otherPorts,
      ...speech,
      path: dialectOf(speech).readiness(settings, "").path,
      status,
    });
    return { ...address, ...speech };
  }

  async #boot(): Promise<LiveStage> {
    const { scenarios, readyTimeoutMs, caveats, onPhase } = this.#request;
    const settings = this.#settings;
    const explain = async (): Promise<void> =>
      onPhase(["not ready yet.", this.#gate.lack ?? (await this.#readiness.describe()), ...caveats].join(" "));
    const explaining = setTimeout(explain, EXPLAIN_WAIT_AFTER_MS).unref();
    const endpoint = await this.#gate
      .pass(this.#target, readyTimeoutMs)
      .then(() => (settings.hasPort ? this.#findEndpoint(readyTimeoutMs) : NOWHERE))
      .finally(() => clearTimeout(explaining));
    const stage = this.#setStage(endpoint);
    // A worker may log that it is ready just before it installs its handler.
    if (!settings.hasPort)
      await (this.#gate.isSet ? within(scenarios[0]?.moment ? 0 : AFTER_GATE_MS, stage.over) : awaitWorker(stage));
    return stage;
  }

  #setStage(endpoint: Endpoint): LiveStage {
    const { recording, surroundings, scenarios } = this.#request;
    const parts = { target: this.#target, endpoint, settings: this.#settings, record: recording.record, surroundings };
    this.#stage = new LiveStage({
      ...parts,
      onLog: (listener) => recording.onLog(listener),
      isAlone: scenarios.length === 1,
    });
    return this.#stage;
  }

  async #setUp(stage: LiveStage): Promise<void> {
    const { settings, setUp, secrets, recording } = this.#request;
    const { endpoint, target, surroundings, record } = stage;
    const place = { settings, endpoint, target, surroundings, record, enlist: stage.enlist.bind(stage) };
    stage.settings = withGains(settings, await runSetUp(place, setUp.steps, setUp.gains, secrets));
    recording.alias(pathAliases(settings, stage.settings));
  }

  async #prepare(stage: LiveStage): Promise<AfterSignal[]> {
    const { scenarios, recording } = this.#request;
    const steps = await prepareAll(stage, scenarios);
    // Chaos picks its own moment, and accounts for what broke before it.
    if (steps.length > 0 && !scenarios.some(({ isTimed }) => isTimed)) await awaitSignOfLife(stage, recording);
    return steps;
  }

  async #unlessItExits<T>(when: string, work: Promise<T>): Promise<T> {
    const value = await Promise.race([work, this.#target.exited]);
    const { recording } = this.#request;
    const exit = firstEvent(recording, "exit");
    if (!exit) return value as T;
    const straw = lastStraw(recording);
    const hint = straw
      ? ` It had just been sent ${straw}.`
      : exit.status === 0
        ? " A server has to stay in the foreground."
        : "";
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
  recording.markLines(request.settings.cleanupLogs, cleanupMark);
  const gate = new Gate(request.gate, recording);
  const target = await ((request.scenarios[0]?.isRollout && driver.startRollout?.(recording.record)) ||
    driver.start(recording.record));
  const start = new Start(request, target, gate);
  try {
    await undoingOnFailure(
      () => Promise.race([start.play(), whenAborted(signal)]),
      () => start.tearDown(),
    );
    await start.tearDown();
  } catch (error) {
    throw withLogs(error, recording);
  }
  signal.throwIfAborted();
}
