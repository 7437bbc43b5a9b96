import { availableParallelism, constants, totalmem } from "node:os";
import { UsageError } from "../../../suites/model/errors.ts";
import type { Recorder } from "../../../suites/model/events.ts";
import type { Receivers } from "../../../suites/model/profiles.ts";
import type { TargetInfo } from "../../../suites/model/result.ts";
import type { Output, RunContext } from "../../../suites/model/surroundings.ts";
import type { Address, Driver, Target } from "../../../suites/model/target.ts";
import { capacityOf } from "../capacity.ts";
import { runShell } from "../shell.ts";
import { freePort, requireFree } from "./ports.ts";
import { ProcessTarget } from "./target.ts";

export interface ProcessOptions {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly port: number | "none" | undefined;
  readonly cwd: string | undefined;
  readonly receivers: Receivers;
}

/** Starts a local command, on a port of its own each time if the server honours PORT. */
export class ProcessDriver implements Driver {
  readonly info: TargetInfo;
  readonly stopSignal: undefined;
  readonly can: Driver["can"] = { freeze: true, limitCpu: false };
  readonly #context: RunContext;
  readonly #options: ProcessOptions;
  #offeredPort: number | undefined;
  #adopted: Address | undefined;

  constructor(options: ProcessOptions, context: RunContext) {
    this.#context = context;
    if (process.platform === "win32") throw new UsageError("Windows has no stop signals. Test an image, or use WSL.");
    this.#options = { ...options, port: options.port ?? (Number(options.env.PORT) || undefined) };
    this.info = { kind: "process", name: options.command.join(" ") };
  }

  /** The one port that every start has to use, once it is known that there is such a port. */
  get #fixedPort(): number | undefined {
    return this.#adopted?.port === this.#offeredPort ? undefined : this.#adopted?.port;
  }

  signalNumber(name: string): number | undefined {
    return constants.signals[name as NodeJS.Signals];
  }

  async start(record: Recorder): Promise<Target> {
    const { env, port } = this.#options;
    const launch = { ...this.#options, run: (command: string) => this.runTask(command) };
    if (port === "none") return ProcessTarget.start({ ...launch, ports: [], search: false }, record);
    const first = this.#adopted === undefined;
    const fixed = first ? port : this.#fixedPort;
    if (fixed !== undefined) await requireFree(fixed, first ? 0 : 2000);

    const offered = await freePort();
    if (first) this.#offeredPort = offered;
    const ports = first ? [...(fixed === undefined ? [] : [fixed]), offered] : [fixed ?? offered];
    return ProcessTarget.start(
      { ...launch, env: { PORT: String(offered), ...env }, ports, search: first && port === undefined },
      record,
    );
  }

  runTask(command: string): Promise<Output> {
    return runShell(command, this.#options, this.#context);
  }

  adopt(address: Address): void {
    this.#adopted ??= address;
  }

  runsSideBySide(): boolean {
    return this.#fixedPort === undefined;
  }

  capacity(memoryBytes: number): number {
    return capacityOf(availableParallelism(), totalmem(), memoryBytes);
  }
}
