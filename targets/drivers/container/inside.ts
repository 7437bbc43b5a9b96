import type { Container, ContainerInspectInfo } from "dockerode";
import type { ProcessInfo } from "../../../suites/model/events.ts";
import { type Listener, parseListeners } from "../listeners.ts";
import { listenersBeside, readProc } from "../proc.ts";
import { descendants, PS_COLUMNS, parseProcessTable } from "../process-table.ts";
import type { Engine } from "./engine.ts";
import { execute } from "./exec.ts";

const EXEC_LIMIT_MS = 5000;

/** The output of a script of shell built-ins, or undefined in an image with no shell. */
export async function runInside(container: Container, script: string): Promise<string | undefined> {
  const output = await execute(
    container,
    { Cmd: ["/bin/sh", "-c", `echo gskit; ${script}`], User: "0" },
    EXEC_LIMIT_MS,
  );
  return output?.stdout.startsWith("gskit\n") ? output.stdout.slice("gskit\n".length) : undefined;
}

function readInside(container: Container, files: string): Promise<string | undefined> {
  return runInside(container, `for f in ${files}; do while read -r l; do echo "$l"; done <"$f"; done`);
}

/** Undefined where there is no way to look. */
export async function listenersIn(
  container: Container,
  { Id, State }: ContainerInspectInfo,
): Promise<Listener[] | undefined> {
  // A container that has already exited listens on nothing.
  if (!State.Pid) return [];
  // The id is the engine's: it names a process here only if that process is in this container.
  if ((await readProc(`${State.Pid}/cgroup`)).includes(Id)) return listenersBeside(State.Pid);
  const tables = await readInside(container, "/proc/net/tcp*");
  return tables === undefined ? undefined : parseListeners(tables);
}

/** Empty where the engine has no `ps`, or another dialect of it. */
export async function processesIn(
  { isPodman, ask }: Engine,
  container: Container,
  { State }: ContainerInspectInfo,
): Promise<ProcessInfo[]> {
  // Podman has its own columns, and the container's process ids. It does not say which signals are caught, so any may be.
  const columns = isPodman ? "pid,ppid,state,rss,args" : `-e -o ${PS_COLUMNS}`;
  const table = await ask("list processes", container.top({ ps_args: columns }), 400, 409, 500);
  const lines = ((table?.Processes ?? []) as string[][]).map((row) =>
    (isPodman ? row.toSpliced(4, 0, "f".repeat(16)) : row).join(" "),
  );
  return parseProcessTable(lines, isPodman ? 1 : State.Pid);
}

/**
 * Signals processes from within the container's own PID namespace. The engine's ids mean nothing
 * there, so each process is found again by its place in the tree.
 */
export async function signalInside(
  container: Container,
  tree: readonly ProcessInfo[],
  chosen: readonly ProcessInfo[],
  signalNumber: number,
): Promise<boolean> {
  const stats = (await readInside(container, "/proc/[0-9]*/stat")) ?? "";
  const rows = [...stats.matchAll(/^(\d+) \(.*\) [^Z] (\d+) /gm)].map(([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
  }));
  const inner = descendants(rows, 1);
  const pids = chosen.map(({ pid, depth }) => {
    const [outerPeers, innerPeers] = [tree, inner].map((all) => all.filter((peer) => peer.depth === depth));
    return outerPeers?.length === innerPeers?.length
      ? innerPeers?.[outerPeers?.findIndex((peer) => peer.pid === pid) ?? -1]?.pid
      : undefined;
  });
  if (pids.length === 0 || pids.includes(undefined)) return false;
  return (await runInside(container, `kill -${signalNumber} ${pids.join(" ")} && echo sent`)) === "sent\n";
}
