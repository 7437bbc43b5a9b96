import { randomBytes } from "node:crypto";
import type { Container, ContainerCreateOptions, ContainerInspectInfo } from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
import type { ProcessInfo, Recorder } from "../../../suites/model/events.ts";
import type { Address, Target } from "../../../suites/model/target.ts";
import { within } from "../../../suites/model/waiting.ts";
import { type Listener, parseListeners } from "../listeners.ts";
import { logSink } from "../log-sink.ts";
import { listenersBeside, readProc } from "../proc.ts";
import { PS_COLUMNS, parseProcessTable } from "../process-table.ts";
import { linuxSignalNumber } from "../signals.ts";
import { ask, type Engine, engineMessage } from "./engine.ts";
import { readInside, signalInside } from "./inside.ts";
import { PortSearch, type PortView } from "./port-search.ts";

const NOT_FOUND = 404;
const NOT_RUNNING = 409;

export interface Launch extends Pick<PortView, "promised" | "publishNextTime"> {
  readonly engine: Engine;
  readonly reach: "direct" | "published";
  readonly config: ContainerCreateOptions;
}

async function remove(container: Container): Promise<void> {
  await ask("remove a container", container.remove({ force: true, v: true }), NOT_FOUND, NOT_RUNNING);
}

/** Attaches before the start, so that no early line is missed whatever the log driver. Resolves when the logs end. */
async function followLogs(container: Container, record: Recorder): Promise<{ ended: Promise<void> }> {
  const stream = (await ask(
    "attach to a container",
    container.attach({ stream: true, stdout: true, stderr: true }),
  )) as NodeJS.ReadableStream;
  const [stdout, stderr] = [logSink("stdout", record), logSink("stderr", record)];
  container.modem.demuxStream(stream, stdout, stderr);
  const closed = new Promise((resolve) => stream.on("close", resolve).on("error", resolve));
  return { ended: closed.then(() => new Promise((resolve) => stdout.end(() => stderr.end(resolve)))) };
}

export class ContainerTarget implements Target {
  readonly exited: Promise<void>;
  readonly #container: Container;
  readonly #launch: Launch;
  readonly #state: ContainerInspectInfo;
  readonly #search: PortSearch;
  readonly #logsEnded: Promise<void>;
  #tree: readonly ProcessInfo[] = [];

  static async start(launch: Launch, record: Recorder): Promise<ContainerTarget> {
    const { docker } = launch.engine;
    const name = `gskit-${randomBytes(6).toString("hex")}`;
    // Known by name from the outset, so that it can be removed even if the reply to `create` is lost.
    const container = docker.getContainer(name);
    try {
      // Unless told apart, dockerode repeats the body in the URL, and with it the environment.
      await ask(
        "create a container",
        docker.createContainer({ _query: { name }, _body: launch.config } as ContainerCreateOptions),
      );
      const logs = await followLogs(container, record);
      await ask("start the container", container.start());
      const state = (await ask("inspect a container", container.inspect())) as ContainerInspectInfo;
      return new ContainerTarget(container, launch, state, logs.ended, record);
    } catch (error) {
      // The first failure is the one to report.
      await Promise.allSettled([remove(container)]);
      throw error;
    }
  }

  private constructor(
    container: Container,
    launch: Launch,
    state: ContainerInspectInfo,
    logsEnded: Promise<void>,
    record: Recorder,
  ) {
    this.#container = container;
    this.#launch = launch;
    this.#state = state;
    this.#logsEnded = logsEnded;
    this.#search = new PortSearch({
      ...launch,
      listeners: () => this.#listeners(),
      reach: (port) => this.#reach(port),
    });
    this.exited = container.wait().then(
      ({ StatusCode: status }) => record({ type: "exit", status }),
      (error) => Promise.reject(new RunError(`The engine was lost while a container ran: ${engineMessage(error)}`)),
    );
  }

  #reach(servicePort: number): Pick<Address, "host" | "port"> | undefined {
    const { Networks, Ports } = this.#state.NetworkSettings;
    if (this.#launch.reach === "direct") {
      const host = Object.values(Networks ?? {})[0]?.IPAddress;
      return host ? { host, port: servicePort } : undefined;
    }
    const port = Number(Ports?.[`${servicePort}/tcp`]?.[0]?.HostPort);
    return port ? { host: this.#launch.engine.remoteHost ?? "127.0.0.1", port } : undefined;
  }

  async #listeners(): Promise<Listener[] | undefined> {
    const { Id, State } = this.#state;
    // A container that has already exited listens on nothing.
    if (!State.Pid) return [];
    // The id is the engine's: it names a process here only if that process is in this container.
    if ((await readProc(`${State.Pid}/cgroup`)).includes(Id)) return listenersBeside(State.Pid);
    const tables = await readInside(this.#container, "/proc/net/tcp*");
    return tables === undefined ? undefined : parseListeners(tables);
  }

  addresses(): Promise<Address[]> {
    return this.#search.addresses();
  }

  describeListeners(): Promise<string> {
    return this.#search.describe();
  }

  async signal(name: string): Promise<void> {
    await ask(`send ${name}`, this.#container.kill({ signal: name }), NOT_RUNNING);
  }

  async processes(): Promise<readonly ProcessInfo[]> {
    // Some engines have no `ps`, or another dialect of it.
    const table = await ask(
      "list processes",
      this.#container.top({ ps_args: `-e -o ${PS_COLUMNS}` }),
      400,
      NOT_RUNNING,
      500,
    );
    const lines = ((table?.Processes ?? []) as string[][]).map((columns) => columns.join(" "));
    this.#tree = parseProcessTable(lines, this.#state.State.Pid);
    return this.#tree;
  }

  signalInside(processes: readonly ProcessInfo[], name: string): Promise<boolean> {
    return signalInside(this.#container, this.#tree, processes, linuxSignalNumber(name) ?? 0);
  }

  async dispose(): Promise<void> {
    await remove(this.#container);
    await within(500, this.#logsEnded);
  }
}
