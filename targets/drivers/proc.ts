import { readdir, readFile, readlink } from "node:fs/promises";
import { type Listener, parseListeners } from "./listeners.ts";

// Processes come and go, and only Linux has /proc, so whatever cannot be read counts as empty.

export function readProc(path: string): Promise<string> {
  return readFile(`/proc/${path}`, "utf8").catch(() => "");
}

function listProc(path: string): Promise<string[]> {
  return readdir(`/proc/${path}`).catch(() => []);
}

/** Every listener in the network namespace of a process. */
export async function listenersBeside(pid: number): Promise<Listener[]> {
  const tables = await Promise.all([readProc(`${pid}/net/tcp`), readProc(`${pid}/net/tcp6`)]);
  return parseListeners(tables.join("\n"));
}

export async function listenersOwnedBy(pids: readonly number[]): Promise<Listener[]> {
  const links = await Promise.all(
    pids.map(async (pid) =>
      Promise.all((await listProc(`${pid}/fd`)).map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => ""))),
    ),
  );
  const open = new Set(links.flat());
  return (await listenersBeside(process.pid)).filter(({ inode }) => open.has(`socket:[${inode}]`));
}

async function pidsWhere(file: string, holds: (text: string) => boolean): Promise<number[]> {
  const pids = (await listProc("")).filter((name) => /^\d+$/.test(name));
  const texts = await Promise.all(pids.map((pid) => readProc(`${pid}/${file}`)));
  return pids.filter((_, index) => holds(texts[index] ?? "")).map(Number);
}

/** The processes that inherited a variable, even those that have left their process group. */
export function pidsWithVariable(assignment: string): Promise<number[]> {
  return pidsWhere("environ", (text) => text.split("\0").includes(assignment));
}

/** The living members of a process group. */
export function pidsInGroup(group: number): Promise<number[]> {
  return pidsWhere("stat", (text) => /^.*\) [^Z] \d+ (\d+)/s.exec(text)?.[1] === String(group));
}
