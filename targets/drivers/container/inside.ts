import { PassThrough, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Container } from "dockerode";
import type { ProcessInfo } from "../../../suites/model/events.ts";
import { within } from "../../../suites/model/waiting.ts";
import { descendants } from "../process-table.ts";

const EXEC_LIMIT_MS = 5000;

async function runScript(container: Container, script: string): Promise<string> {
  const exec = await container.exec({
    Cmd: ["/bin/sh", "-c", script],
    User: "0",
    AttachStdout: true,
    AttachStderr: true,
  });
  const stream: Readable = await exec.start({});
  const output = new PassThrough();
  container.modem.demuxStream(stream, output, new PassThrough().resume());
  stream.on("close", () => output.end()).on("error", () => output.end());
  return text(output);
}

/** The output of a script of shell built-ins, or undefined in an image with no shell. */
export async function runInside(container: Container, script: string): Promise<string | undefined> {
  const output = await within(
    EXEC_LIMIT_MS,
    runScript(container, `echo gskit; ${script}`).catch(() => undefined),
  );
  return output?.startsWith("gskit\n") ? output.slice("gskit\n".length) : undefined;
}

export function readInside(container: Container, files: string): Promise<string | undefined> {
  return runInside(container, `for f in ${files}; do while read -r l; do echo "$l"; done <"$f"; done`);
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
