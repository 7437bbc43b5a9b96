import { type ChildProcessByStdio, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { RunError } from "../../../suites/model/errors.ts";
import type { ProcessInfo, Recorder } from "../../../suites/model/events.ts";
import type { Receivers } from "../../../suites/model/profiles.ts";
import type { Output } from "../../../suites/model/surroundings.ts";
import type { Address, Target } from "../../../suites/model/target.ts";
import { within } from "../../../suites/model/waiting.ts";
import { Brood } from "../brood.ts";
import { Guard } from "../guard.ts";
import { describeListeners, type Listener, portsOf } from "../listeners.ts";
import { logSink } from "../log-sink.ts";
import { listenersOwnedBy, pidsInGroup } from "../proc.ts";
import { PS_COLUMNS, parseProcessTable } from "../process-table.ts";
import { sendSignal } from "../program.ts";
import { LOOPBACK_HOSTS } from "./ports.ts";

const LOOK_INTERVAL_MS = 25;

export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string | undefined;
  readonly receivers: Receivers;
  run(command: string): Promise<Output>;
  readonly ports: readonly number[];
  /** Whether to look at what it listens on, in case it is none of `ports`. */
  readonly search: boolean;
}

/** A local command in a process group of its own. As in a container, all of it ends when the first process does. */
export class ProcessTarget implements Target {
  readonly exited: Promise<void>;
  readonly #pid: number;
  readonly #launch: Launch;
  readonly #brood: Brood;
  readonly #outputClosed: Promise<unknown>;
  readonly #child: ChildProcessByStdio<null, Readable, Readable>;
  #running = true;
  #awaitsAll = false;

  static async start(launch: Launch, record: Recorder): Promise<ProcessTarget> {
    const [program = "", ...args] = launch.command;
    const brood = new Brood();
    const env = { ...process.env, ...launch.env, ...brood.env };
    const guard = new Guard({ marker: brood.marker });
    const child = spawn(program, args, { env, cwd: launch.cwd, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    if (child.pid === undefined) {
      void guard.after(() => {});
      const [{ code }] = (await once(child, "error")) as [NodeJS.ErrnoException];
      const reason = code === "ENOENT" ? "there is no such program" : code === "EACCES" ? "it is not executable" : code;
      throw new RunError(`Cannot start "${program}": ${reason}.`);
    }
    guard.add({ group: child.pid });
    const target = new ProcessTarget(child, launch, brood, record);
    void Promise.allSettled([guard.after(() => target.exited)]);
    return target;
  }

  private constructor(
    child: ChildProcessByStdio<null, Readable, Readable>,
    launch: Launch,
    brood: Brood,
    record: Recorder,
  ) {
    this.#child = child;
    this.#pid = child.pid as number;
    this.#launch = launch;
    this.#brood = brood;
    child.stdout.pipe(logSink("stdout", record));
    child.stderr.pipe(logSink("stderr", record));
    this.#outputClosed = once(child, "close");

    this.exited = once(child, "exit").then(async ([code, signal]) => {
      while (this.#awaitsAll && (await this.#members()).length > 0) await sleep(LOOK_INTERVAL_MS);
      record({ type: "exit", status: code ?? 128 + constants.signals[signal as NodeJS.Signals] });
      this.#killGroup();
      this.#running = false;

      await brood.kill();
    });
  }

  #killGroup(): void {
    if (this.#running) sendSignal(-this.#pid, "SIGKILL");
  }

  /** Its process group, and whatever has left that. */
  async #members(): Promise<number[]> {
    return [...new Set([...(await pidsInGroup(this.#pid)), ...(await this.#brood.pids())])];
  }

  async #listeners(): Promise<Listener[]> {
    return listenersOwnedBy([this.#pid, ...(await this.#brood.pids())]);
  }

  async addresses(): Promise<Address[]> {
    const { ports, search } = this.#launch;
    const seen = search ? portsOf(await this.#listeners()) : [];
    return [...new Set([...ports, ...seen])].flatMap((port) =>
      LOOPBACK_HOSTS.map(
        (host): Address => ({ host, port, servicePort: port, origin: ports.includes(port) ? "given" : "seen" }),
      ),
    );
  }

  async describeListeners(): Promise<string> {
    return process.platform === "linux" ? describeListeners(await this.#listeners()) : "";
  }

  async signal(name: string): Promise<void> {
    if (!this.#running) return;
    const { receivers } = this.#launch;
    if (receivers === "first") return sendSignal(this.#pid, name);
    this.#awaitsAll = receivers === "all-awaited";
    const [group, marked] = await Promise.all([pidsInGroup(this.#pid), this.#brood.pids()]);
    for (const pid of [-this.#pid, ...marked.filter((pid) => !group.includes(pid))]) sendSignal(pid, name);
  }

  async setFrozen(isFrozen: boolean): Promise<void> {
    if (this.#running) sendSignal(-this.#pid, isFrozen ? "SIGSTOP" : "SIGCONT");
  }

  run(command: string): Promise<Output> {
    return this.#launch.run(command);
  }

  async checkHealth(): Promise<never> {
    throw new RunError("A local process has no health check.");
  }

  processes(): Promise<ProcessInfo[]> {
    return new Promise((resolve) => {
      const options = { maxBuffer: 64 * 1024 * 1024 };
      // Without `ps` the output is empty, and so is the tree.
      execFile("ps", ["-A", "-ww", "-o", PS_COLUMNS], options, (_error, table) =>
        resolve(parseProcessTable(table.split("\n"), this.#pid)),
      );
    });
  }

  async signalInside(processes: readonly ProcessInfo[], name: string): Promise<boolean> {
    const ours = new Set((await this.processes()).map(({ pid }) => pid));
    for (const { pid } of processes) if (ours.has(pid)) sendSignal(pid, name);
    return true;
  }

  async dispose(): Promise<void> {
    this.#awaitsAll = false;
    this.#killGroup();
    await this.exited;
    await within(2000, this.#outputClosed);
    this.#child.stdout.destroy();
    this.#child.stderr.destroy();
  }
}
