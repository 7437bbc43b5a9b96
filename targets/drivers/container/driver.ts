import type { ContainerCreateOptions, ImageInspectInfo } from "dockerode";
import type { Recorder } from "../../../suites/model/events.ts";
import type { Address, Driver, Target, TargetInfo } from "../../../suites/model/target.ts";
import { capacityOf } from "../capacity.ts";
import { linuxSignalNumber, signalName } from "../signals.ts";
import { connectEngine, type Engine } from "./engine.ts";
import { obtainImage, type Watchers } from "./image.ts";
import type { PromisedPort } from "./port-search.ts";
import { ContainerTarget } from "./target.ts";

/** Each published port costs the engine a process, and some images expose whole ranges. */
const MOST_DECLARED_PORTS = 16;

export interface ContainerOptions {
  readonly image: string;
  readonly env: Readonly<Record<string, string>>;
  readonly port: number | undefined;
  readonly init: boolean;
  readonly reach: "auto" | "direct" | "published";
}

function promisedPorts({ Config }: ImageInspectInfo, { port, env }: ContainerOptions): PromisedPort[] {
  if (port !== undefined) return [{ servicePort: port, origin: "given" }];
  const exposed = Object.keys(Config?.ExposedPorts ?? {}).flatMap((key) => /^(\d+)(\/tcp)?$/.exec(key)?.[1] ?? []);
  const fromEnv = env.PORT ?? Config?.Env?.find((entry) => entry.startsWith("PORT="))?.slice("PORT=".length);
  const ports = [fromEnv, ...exposed]
    .map(Number)
    .filter((number) => Number.isInteger(number) && number > 0 && number < 65_536);
  return [...new Set(ports)]
    .slice(0, MOST_DECLARED_PORTS)
    .map((servicePort) => ({ servicePort, origin: "declared", preferred: servicePort === Number(fromEnv) }));
}

export class ContainerDriver implements Driver {
  readonly info: TargetInfo & { readonly reach: "direct" | "published" };
  readonly stopSignal: string;
  readonly signalNumber: Driver["signalNumber"] = linuxSignalNumber;
  readonly #engine: Engine;
  readonly #options: ContainerOptions;
  readonly #imageId: string;
  #promised: PromisedPort[];
  #alsoPublished: number[] = [];

  static async open(options: ContainerOptions, watchers: Watchers): Promise<ContainerDriver> {
    const engine = await connectEngine(process.env);
    return new ContainerDriver(engine, await obtainImage(engine, options.image, watchers), options);
  }

  private constructor(engine: Engine, image: ImageInspectInfo, options: ContainerOptions) {
    const reach = options.reach === "auto" ? (engine.isAdjacent ? "direct" : "published") : options.reach;
    this.info = { kind: "container", name: options.image, reach };
    this.stopSignal = signalName((image.Config as { StopSignal?: string } | undefined)?.StopSignal || "SIGTERM");
    this.#engine = engine;
    this.#options = options;
    // By id, so that a rebuild during the run cannot change what is tested.
    this.#imageId = image.Id;
    this.#promised = promisedPorts(image, options);
  }

  #config(): ContainerCreateOptions {
    const ports = [...this.#promised.map(({ servicePort }) => servicePort), ...this.#alsoPublished];
    const published = this.info.reach === "published" ? ports.map((port) => `${port}/tcp`) : [];
    const binding = { HostIp: this.#engine.remoteHost ? "" : "127.0.0.1", HostPort: "" };
    return {
      Image: this.#imageId,
      Env: Object.entries(this.#options.env).map(([key, value]) => `${key}=${value}`),
      Labels: { "dev.gskit.pid": String(process.pid) },
      ExposedPorts: Object.fromEntries(published.map((port) => [port, {}])),
      HostConfig: {
        Init: this.#options.init,
        PortBindings: Object.fromEntries(published.map((port) => [port, [binding]])),
      },
    };
  }

  start(record: Recorder): Promise<Target> {
    const launch = {
      engine: this.#engine,
      reach: this.info.reach,
      config: this.#config(),
      promised: this.#promised,
      publishNextTime: (ports: readonly number[]): void => void this.#alsoPublished.push(...ports),
    };
    return ContainerTarget.start(launch, record);
  }

  adopt({ servicePort }: Address): void {
    this.#promised = [{ servicePort, origin: "given" }];
    this.#alsoPublished = [];
  }

  runsSideBySide(): boolean {
    return true;
  }

  capacity(memoryBytes: number): number {
    return capacityOf(this.#engine.cores, this.#engine.memoryBytes, memoryBytes);
  }
}
