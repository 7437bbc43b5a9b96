import type { ContainerCreateOptions } from "dockerode";
import { split } from "shlex";
import { RunError, UsageError } from "../../../suites/model/errors.ts";
import type { Recorder } from "../../../suites/model/events.ts";
import type { TargetInfo } from "../../../suites/model/result.ts";
import type { Output, RunContext } from "../../../suites/model/surroundings.ts";
import { type Address, type Driver, StartAgain, type Target } from "../../../suites/model/target.ts";
import { whenAborted, within } from "../../../suites/model/waiting.ts";
import { capacityOf } from "../capacity.ts";
import { requireFree } from "../process/ports.ts";
import { linuxSignalNumber, signalName } from "../signals.ts";
import type { Action } from "./action.ts";
import type { Blueprint } from "./blueprint.ts";
import { healthCommand } from "./exec.ts";
import type { PromisedPort } from "./port-search.ts";
import { publishing, type Reach } from "./reach.ts";
import type { Resources } from "./resources.ts";
import { mayShareData } from "./sharing.ts";
import { ContainerTarget, type Launch } from "./target.ts";

/** Each published port costs the engine a process, and some images expose whole ranges. */
const MOST_DECLARED_PORTS = 16;
const MOST_TASK_LINES = 10_000;

export interface ContainerOptions {
  readonly port: number | "none" | undefined;
  readonly reach: Reach;
  readonly signalsAll: boolean;
  readonly readyHealthcheck: boolean;
}

function promisedPorts(
  { image: { Config }, config, ports }: Blueprint,
  port: ContainerOptions["port"],
): PromisedPort[] {
  if (port === "none") return [];
  if (port !== undefined) return [{ servicePort: port, origin: "given" }];
  const exposed = Object.keys({ ...Config?.ExposedPorts, ...config.ExposedPorts }).flatMap(
    (key) => /^(\d+)(\/tcp)?$/.exec(key)?.[1] ?? [],
  );
  const fromEnv = [...(config.Env ?? []), ...(Config?.Env ?? [])]
    .find((entry) => entry.startsWith("PORT="))
    ?.slice("PORT=".length);
  const all = [fromEnv, ...ports, ...exposed]
    .map(Number)
    .filter((number) => Number.isInteger(number) && number > 0 && number < 65_536);
  const preferred = Number(fromEnv) || (ports.length === 1 ? ports[0] : undefined);
  return [...new Set(all)]
    .slice(0, MOST_DECLARED_PORTS)
    .map((servicePort) => ({ servicePort, origin: "declared", preferred: servicePort === preferred }));
}

export class ContainerDriver implements Driver {
  readonly info: TargetInfo;
  readonly stopSignal: string | undefined;
  readonly deployment: Driver["deployment"];
  readonly can: Driver["can"];
  readonly imageVariables: readonly string[];
  readonly sharesNothing: boolean;
  readonly signalNumber: Driver["signalNumber"] = linuxSignalNumber;
  readonly #resources: Resources;
  readonly #context: RunContext;
  readonly #blueprint: Blueprint;
  readonly #options: ContainerOptions;
  readonly #health: readonly Action[];
  readonly #usesHostNetwork: boolean;
  #promised: PromisedPort[];
  #alsoPublished: number[] = [];

  constructor(resources: Resources, blueprint: Blueprint, options: ContainerOptions, context: RunContext) {
    const { name, image, config, networks, deployment } = blueprint;
    const inherited = (image.Config ?? {}) as Pick<ContainerCreateOptions, "StopSignal" | "Healthcheck">;
    this.#usesHostNetwork = (networks[0]?.name ?? config.HostConfig?.NetworkMode) === "host";
    this.#options = this.#usesHostNetwork ? { ...options, reach: "direct" } : options;
    this.info = { kind: "container", name, reach: this.#options.reach, imageId: image.Id };
    this.imageVariables = (image.Config?.Env ?? []).map((entry) => entry.replace(/=.*/s, ""));
    this.stopSignal = inherited.StopSignal ? signalName(inherited.StopSignal) : undefined;
    this.deployment = deployment;
    this.sharesNothing = !deployment && !mayShareData(blueprint);
    const { hasCgroups } = resources.engine;
    // Nothing can be run inside a frozen container, as a hook or a signal to every process must be.
    this.can = { limitCpu: hasCgroups, freeze: hasCgroups && !options.signalsAll && blueprint.preStop.length === 0 };
    this.#resources = resources;
    this.#context = context;
    this.#blueprint = blueprint;
    const Cmd = healthCommand((config.Healthcheck ?? inherited.Healthcheck)?.Test);
    this.#health = blueprint.health?.length ? blueprint.health : Cmd ? [{ exec: { Cmd } }] : [];
    this.#promised = promisedPorts(blueprint, options.port);
    if (options.readyHealthcheck && this.#health.length === 0)
      throw new UsageError(`--ready-healthcheck needs a HEALTHCHECK, and ${name} has none.`);
    if (this.#usesHostNetwork && options.port === undefined && this.#promised.length === 0)
      throw new UsageError("On the host's network, gskit cannot tell which port is the target's. Name it with --port.");
  }

  #launch(ports: readonly number[]): Launch {
    const { engine, labels } = this.#resources;
    const { config, postStart, preStop } = this.#blueprint;
    const asked = [...postStart, ...preStop, ...this.#health].flatMap((action) =>
      "http" in action ? [action.http.port] : [],
    );
    const { ExposedPorts, PortBindings } = publishing(
      engine,
      this.#options.reach === "published" ? [...ports, ...asked] : [],
    );
    return {
      ...this.#blueprint,
      ...this.#options,
      engine,
      context: this.#context,
      // The engine's own health checks would open connections that no scenario asked for.
      config: {
        ...config,
        Labels: labels,
        Healthcheck: { Test: ["NONE"] },
        ExposedPorts,
        HostConfig: { ...config.HostConfig, PortBindings },
      },
      health: this.#health,
      promised: this.#promised,
      publishNextTime: (seen): void => void this.#alsoPublished.push(...seen),
    };
  }

  async start(record: Recorder): Promise<Target> {
    const ports = this.#promised.map(({ servicePort }) => servicePort);
    // Otherwise the user's own copy of the server could be the one that answers.
    if (this.#usesHostNetwork)
      for (const port of ports) await requireFree(port, 2000, this.#resources.engine.remoteHost);
    return ContainerTarget.start(this.#launch([...ports, ...this.#alsoPublished]), record);
  }

  async runTask(command: string): Promise<Output> {
    const launch = this.#launch([]);
    const lines = { stdout: [] as string[], stderr: [] as string[] };
    let status: number | undefined;
    const task = await ContainerTarget.start(
      { ...launch, config: { ...launch.config, Cmd: split(command) }, postStart: [], preStop: [] },
      (event) => {
        if (event.type === "exit") status ??= event.status;
        if (event.type === "log" && lines[event.stream].push(event.text) > MOST_TASK_LINES) lines[event.stream].shift();
      },
    );
    const { patienceMs, signal } = this.#context;
    const finished = await within(
      patienceMs,
      Promise.race([task.exited.then(() => true), whenAborted(signal)]),
    ).finally(() => task.dispose());
    signal.throwIfAborted();
    if (!finished)
      throw new RunError(
        `The task \`${command}\` did not finish (--ready-timeout). It replaces only CMD, so an ENTRYPOINT may have started the server.`,
      );
    return { status: status ?? 1, stdout: lines.stdout.join("\n"), stderr: lines.stderr.join("\n") };
  }

  adopt({ servicePort }: Address): void {
    // Two starts that searched at once may have settled on different ports.
    if (this.#promised.some((port) => port.origin === "given" && port.servicePort !== servicePort))
      throw new StartAgain();
    this.#promised = [{ servicePort, origin: "given" }];
    this.#alsoPublished = [];
  }

  runsSideBySide(): boolean {
    return !this.#usesHostNetwork;
  }

  capacity(memoryBytes: number): number {
    const { cores, memoryBytes: total } = this.#resources.engine;
    return capacityOf(cores, total, memoryBytes);
  }
}
