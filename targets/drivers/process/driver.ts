import { availableParallelism, constants, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { RunError, UsageError } from "../../../suites/model/errors.ts";
import type { Recorder } from "../../../suites/model/events.ts";
import type { Address, Driver, Target, TargetInfo } from "../../../suites/model/target.ts";
import { capacityOf } from "../capacity.ts";
import { freePort, isListening } from "./ports.ts";
import { ProcessTarget } from "./target.ts";

export interface ProcessOptions {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly port: number | undefined;
}

/** Starts a local command, on a port of its own each time if the server honours PORT. */
export class ProcessDriver implements Driver {
  readonly info: TargetInfo;
  readonly stopSignal = "SIGTERM";
  readonly #options: ProcessOptions;
  #offeredPort: number | undefined;
  #adopted: Address | undefined;

  constructor(options: ProcessOptions) {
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
    const { command, env, port } = this.#options;
    const first = this.#adopted === undefined;
    const fixed = first ? port : this.#fixedPort;
    if (fixed !== undefined) await this.#requireFree(fixed, first ? 0 : 2000);

    const offered = await freePort();
    if (first) this.#offeredPort = offered;
    const ports = first ? [...(fixed === undefined ? [] : [fixed]), offered] : [fixed ?? offered];
    return ProcessTarget.start(
      { command, env: { PORT: String(offered), ...env }, ports, search: first && port === undefined },
      record,
    );
  }

  /** A killed worker may hold the port for a moment after its parent has gone. */
  async #requireFree(port: number, patienceMs: number): Promise<void> {
    const deadline = performance.now() + patienceMs;
    while (await isListening(port)) {
      if (performance.now() >= deadline) {
        throw new RunError(
          `Something else already listens on port ${port}. Stop it or choose another port: gskit starts the server itself.`,
        );
      }
      await sleep(20);
    }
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
