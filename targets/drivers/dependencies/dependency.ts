import { setTimeout as sleep } from "node:timers/promises";
import type { Container, ContainerInspectInfo } from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
import type { Recorder } from "../../../suites/model/events.ts";
import { matcher } from "../../../suites/model/step.ts";
import type { Dependency, Output, RunContext } from "../../../suites/model/surroundings.ts";
import { within } from "../../../suites/model/waiting.ts";
import { formatDuration } from "../../../suites/model/words.ts";
import type { Engine } from "../container/engine.ts";
import { runCommand } from "../container/exec.ts";
import { listenersIn } from "../container/inside.ts";
import { followLogs } from "../container/logs.ts";
import { addressOf } from "../container/reach.ts";
import { lastLines } from "../program.ts";

const POLL_MS = 50;
const KEPT_LINES = 50;
/** Something with no port at all must not hold up the run, and a database that is setting itself up must. */
const PORT_PATIENCE_MS = { promised: 60_000, unknown: 3000 };

/** What makes a dependency ready, besides its health check and an open port. */
export interface Expectation {
  /** It does one job and exits, like a migration. */
  readonly completes?: boolean;
  readonly port?: number | undefined;
  readonly readyLog?: string | undefined;
  readonly readyCommand?: string | undefined;
}

/** A dependency's container, watched from before it starts. */
export class ContainerDependency implements Dependency {
  readonly name: string;
  readonly #engine: Engine;
  readonly #container: Container;
  readonly #context: RunContext;
  readonly #expected: Expectation;
  readonly #lines: string[] = [];
  #logsEnded: Promise<void> = Promise.resolve();
  #hasLogged: boolean;
  #state: ContainerInspectInfo | undefined;
  #pausing: Promise<unknown> = Promise.resolve();
  #isPaused = false;
  #killing: Promise<unknown> | undefined;

  constructor(name: string, id: string, expected: Expectation, engine: Engine, context: RunContext) {
    this.name = name;
    this.#engine = engine;
    this.#container = engine.docker.getContainer(id);
    this.#context = context;
    this.#expected = expected;
    this.#hasLogged = expected.readyLog === undefined;
  }

  async watch(): Promise<void> {
    const isReadyLine = matcher(this.#expected.readyLog ?? "");
    const record: Recorder = (event) => {
      if (event.type !== "log") return;
      this.#hasLogged ||= isReadyLine(event.text);
      if (this.#lines.push(event.text) > KEPT_LINES) this.#lines.shift();
    };
    this.#logsEnded = (await followLogs(this.#engine, this.#container, record)).ended;
  }

  get isRunning(): boolean {
    return this.#state?.State.Running ?? false;
  }

  /** Its last output, to show under an error. */
  get lastWords(): string[] {
    return this.#lines.length > 0 ? [`The last output of ${this.name}:`, ...lastLines(this.#lines.join("\n"))] : [];
  }

  /** The official database images answer their health checks from a passing server that listens on no network. */
  async #isListening(state: ContainerInspectInfo, waitedMs: number): Promise<boolean> {
    const { port, readyLog, readyCommand } = this.#expected;
    const listeners = await listenersIn(this.#container, state);
    if (!listeners || listeners.some((each) => !each.loopback && (port ?? each.port) === each.port)) return true;
    if (port !== undefined) return false;
    if (Object.keys(state.Config.ExposedPorts ?? {}).some((key) => key.endsWith("/tcp")))
      return waitedMs > Math.min(PORT_PATIENCE_MS.promised, this.#context.patienceMs / 2);
    return Boolean(state.State.Health?.Status || readyLog || readyCommand) || waitedMs > PORT_PATIENCE_MS.unknown;
  }

  /** What it is still waiting for, if anything. */
  async #lacks(waitedMs: number): Promise<string | undefined> {
    const { completes, readyLog, readyCommand, port } = this.#expected;
    const state = (await this.#engine.ask("inspect a dependency", this.#container.inspect())) as ContainerInspectInfo;
    this.#state = state;
    const { Status, ExitCode, Health } = state.State;
    if (Status === "exited" && ExitCode === 0 && !port) return undefined;
    if (Status === "exited" || Health?.Status === "unhealthy") {
      await within(Status === "exited" ? 500 : 0, this.#logsEnded);
      const how = Status === "exited" ? `exited with status ${ExitCode}` : "is unhealthy";
      throw new RunError(`The dependency ${this.name} ${how}.`, [
        ...lastLines(Health?.Log?.at(-1)?.Output ?? ""),
        ...this.lastWords,
      ]);
    }
    if (completes) return "it has not finished";
    // With no health check, Podman gives an empty status.
    if (Health?.Status && Health.Status !== "healthy") return "its health check has not passed";
    if (!this.#hasLogged) return `it has not logged "${readyLog}"`;
    if (!(await this.#isListening(state, waitedMs)))
      return `it does not listen on ${port ? `port ${port}` : "any port"}`;
    return readyCommand && (await this.run(readyCommand)).status !== 0
      ? `\`${readyCommand}\` does not succeed`
      : undefined;
  }

  async untilReady(): Promise<void> {
    const { signal, patienceMs, onProgress } = this.#context;
    const beganAt = performance.now();
    for (let lack = await this.#lacks(0); lack; lack = await this.#lacks(performance.now() - beganAt)) {
      onProgress({ type: "activity", key: this.name, text: `${this.name}: waiting, as ${lack} yet` });
      if (performance.now() - beganAt > patienceMs)
        throw new RunError(
          `The dependency ${this.name} was not ready within ${formatDuration(patienceMs)} (--ready-timeout): ${lack}.`,
          this.lastWords,
        );
      await sleep(Math.max(POLL_MS, (performance.now() - beganAt) / 30));
      signal.throwIfAborted();
    }
    onProgress({ type: "finished", key: this.name, text: `${this.name}: ${this.isRunning ? "ready" : "finished"}` });
  }

  /** In turn, so that a start that is torn down in the middle of a pause still leaves it running. */
  #setPaused(isPaused: boolean): Promise<void> {
    const change = this.#pausing.then(async () => {
      if (this.#isPaused === isPaused) return;
      // One that has exited since is nothing to pause.
      await this.#engine.ask(
        `${isPaused ? "pause" : "resume"} ${this.name}`,
        isPaused ? this.#container.pause() : this.#container.unpause(),
        409,
        ...(isPaused ? [] : [500]),
      );
      this.#isPaused = isPaused;
    });
    this.#pausing = Promise.allSettled([change]);
    return change;
  }

  pause(): Promise<void> {
    return this.#setPaused(true);
  }

  async kill(): Promise<void> {
    this.#killing = this.#engine.ask(`kill ${this.name}`, this.#container.kill(), 409);
    await this.#killing;
  }

  async resume(): Promise<void> {
    await this.#setPaused(false);
    if (!this.#killing || this.#context.signal.aborted) return;
    await this.#killing;
    this.#killing = undefined;
    this.#hasLogged = this.#expected.readyLog === undefined;
    await this.watch();
    await this.#engine.ask(`start ${this.name} again`, this.#container.start(), 304);
    await this.untilReady();
  }

  run(command: string): Promise<Output> {
    return runCommand(this.#container, command, this.#context.patienceMs);
  }

  reach(port: number): ReturnType<Dependency["reach"]> {
    const state = this.#state;
    if (!state) return undefined;
    if (this.#engine.home) return addressOf(this.#engine, state, "direct", port);
    return (
      addressOf(this.#engine, state, "published", port) ??
      (this.#engine.isAdjacent ? addressOf(this.#engine, state, "direct", port) : undefined)
    );
  }
}
