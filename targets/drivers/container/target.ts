import { randomBytes } from "node:crypto";
import type { Container, ContainerInspectInfo } from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
import type { ProcessInfo, Recorder } from "../../../suites/model/events.ts";
import type { Output, RunContext } from "../../../suites/model/surroundings.ts";
import type { Address, Target } from "../../../suites/model/target.ts";
import { undoingOnFailure } from "../../../suites/model/undo.ts";
import { within } from "../../../suites/model/waiting.ts";
import { linuxSignalNumber } from "../signals.ts";
import { type Action, perform, performAll, type Subject } from "./action.ts";
import type { Blueprint } from "./blueprint.ts";
import { engineMessage } from "./calls.ts";
import { createContainer, type Recipe } from "./create.ts";
import type { Engine } from "./engine.ts";
import { runCommand } from "./exec.ts";
import { type StartWindow, usualReportAt } from "./exit-time.ts";
import { listenersIn, processesIn, runInside, signalInside } from "./inside.ts";
import { followLogs } from "./logs.ts";
import { PortSearch, type PortView } from "./port-search.ts";
import { type PreStop, runPreStop } from "./pre-stop.ts";
import { addressOf, type Reach } from "./reach.ts";
import { removeContainer } from "./sweep.ts";

const NOT_RUNNING = 409;

/** Podman polls for an exit, and first removes the container's network. */
const PODMAN_EXIT_LAG_MS = 1500;

const HEALTH_LIMIT_MS = 30_000;
/** The last lines may be a cleanup that is being looked for. They usually end with the container. */
const LAST_LOGS_MS = 5000;

export interface Launch
  extends Pick<PortView, "promised" | "publishNextTime">,
    Pick<Blueprint, "postStart">,
    Recipe,
    PreStop {
  readonly engine: Engine;
  readonly context: RunContext;
  readonly reach: Reach;
  readonly health: readonly Action[];
  readonly signalsAll: boolean;
}

export class ContainerTarget implements Target {
  readonly exited: Promise<void>;
  readonly preStop: Target["preStop"];
  readonly #container: Container;
  readonly #launch: Launch;
  readonly #state: ContainerInspectInfo;
  readonly #search: PortSearch;
  readonly #logsEnded: Promise<void>;
  readonly #record: Recorder;
  #isPulsing = false;
  #tree: readonly ProcessInfo[] = [];

  static async start(launch: Launch, record: Recorder): Promise<ContainerTarget> {
    const { engine } = launch;
    // Known by name from the outset, so that it can be removed even if the reply to `create` is lost.
    const container = engine.docker.getContainer(`gskit-${randomBytes(6).toString("hex")}`);
    const boot = async (): Promise<ContainerTarget> => {
      await createContainer(engine, container, launch);
      const logs = await followLogs(engine, container, record);
      const from = performance.now();
      await engine.ask("start the container", container.start());
      const start = { from, to: performance.now() };

      const state = (await engine.ask("inspect a container", container.inspect())) as ContainerInspectInfo;
      const target = new ContainerTarget(container, launch, state, start, logs.ended, record);
      const problem = await performAll(launch.postStart, target.#subject, launch.context.patienceMs);
      if (problem) throw new RunError(`The hook that follows its start failed: ${problem}.`);
      return target;
    };
    return undoingOnFailure(boot, () => removeContainer(engine, container));
  }

  private constructor(
    container: Container,
    launch: Launch,
    state: ContainerInspectInfo,
    start: StartWindow,
    logsEnded: Promise<void>,
    record: Recorder,
  ) {
    this.#container = container;
    this.#launch = launch;
    this.#state = state;
    this.#record = record;
    this.#logsEnded = logsEnded;
    this.#search = new PortSearch({
      ...launch,
      // On the machine's own network, what listens may be anyone's.
      listeners: async () => (state.HostConfig.NetworkMode === "host" ? undefined : listenersIn(container, state)),
      reach: (port) => addressOf(launch.engine, state, launch.reach, port),
    });
    if (launch.preStop.length > 0) this.preStop = () => runPreStop(launch, this.#subject, launch.context.patienceMs);
    this.exited = container.wait().then(
      ({ StatusCode: status }) => this.#recordExit(status, start),
      (error) => Promise.reject(new RunError(`The engine was lost while a container ran: ${engineMessage(error)}`)),
    );
  }

  async #recordExit(status: number, start: StartWindow): Promise<void> {
    const { engine, context } = this.#launch;
    const reportedAt = performance.now();
    const state = await engine.ask("inspect a container", this.#container.inspect()).then(
      (each) => each?.State,
      () => undefined,
    );
    if (state?.OOMKilled) context.note("It ran out of memory, and the kernel killed it.");
    const latestAt = state ? usualReportAt(state, start, engine.clockOriginMs) : Infinity;
    this.#record(
      { type: "exit", status, ...(engine.isPodman && { lagMs: PODMAN_EXIT_LAG_MS }) },
      Math.min(reportedAt, latestAt),
    );
  }

  get #subject(): Subject {
    const { engine, reach } = this.#launch;
    return {
      container: this.#container,
      exited: Promise.allSettled([this.exited]),
      reach: (port) => addressOf(engine, this.#state, reach, port),
    };
  }

  addresses(): Promise<Address[]> {
    return this.#search.addresses();
  }

  describeListeners(): Promise<string> {
    return this.#search.describe();
  }

  async #signalAll(name: string): Promise<boolean> {
    const number = linuxSignalNumber(name);
    const output = await runInside(this.#container, `kill -${number} 1 && { kill -${number} -1; echo sent; }`);
    if (output === undefined && (await this.processes()).length > 1)
      this.#launch.context.note(
        "The platform signals every process, but the image has no shell to do that with. Only PID 1 was signalled.",
      );
    return output === "sent\n";
  }

  async signal(name: string): Promise<void> {
    if (!this.#isPulsing) void this.#launch.engine.watchForStall(this.exited, this.#record);
    this.#isPulsing = true;

    const toAll = this.#launch.signalsAll && name !== "SIGKILL";
    if (toAll && (await this.#signalAll(name))) return;
    await this.#launch.engine
      .ask(`send ${name}`, this.#container.kill({ signal: name }), NOT_RUNNING)
      .catch(async (error) => {
        // Podman has no status of its own for a container that has just exited.
        if (!(await within(PODMAN_EXIT_LAG_MS, Promise.allSettled([this.exited])))) throw error;
      });
  }

  async setFrozen(isFrozen: boolean): Promise<void> {
    // The engine thaws a container by itself when it is sent its stop signal.
    await (isFrozen
      ? this.#launch.engine.ask("pause a container", this.#container.pause(), NOT_RUNNING)
      : this.#launch.engine.ask("thaw a container", this.#container.unpause(), 404, NOT_RUNNING, 500));
  }

  async limitCpu(cores: number): Promise<void> {
    // The engine refuses to mix its two ways of saying this.
    const limit = this.#state.HostConfig.NanoCpus
      ? { NanoCpus: Math.round(cores * 1e9) }
      : { CpuPeriod: 100_000, CpuQuota: Math.round(cores * 100_000) };
    await this.#launch.engine.ask("limit a container's CPU", this.#container.update(limit), NOT_RUNNING);
  }

  run(command: string): Promise<Output> {
    return runCommand(this.#container, command, this.#launch.context.patienceMs);
  }

  async checkHealth(): Promise<Output | undefined> {
    let output: Output | undefined;
    for (const action of this.#launch.health) {
      output = await perform(action, this.#subject, HEALTH_LIMIT_MS);
      if (output?.status !== 0) break;
    }
    return output;
  }

  async processes(): Promise<readonly ProcessInfo[]> {
    this.#tree = await processesIn(this.#launch.engine, this.#container, this.#state);
    return this.#tree;
  }

  signalInside(processes: readonly ProcessInfo[], name: string): Promise<boolean> {
    return signalInside(this.#container, this.#tree, processes, linuxSignalNumber(name) ?? 0);
  }

  async dispose(): Promise<void> {
    await removeContainer(this.#launch.engine, this.#container);
    await within(LAST_LOGS_MS, this.#logsEnded);
  }
}
