import type { ProcessInfo } from "../../suites/model/events.ts";

/** The `ps` columns that `parseProcessTable` reads. */
export const PS_COLUMNS = "pid,ppid,stat,rss,sigcatch,args";

export interface Relative {
  readonly pid: number;
  readonly parent: number;
}

/** A process and its descendants, depth first, with siblings in the order that they began. */
export function descendants<T extends Relative>(all: readonly T[], rootPid: number): (T & { depth: number })[] {
  const children = new Map<number, T[]>();
  for (const row of [...all].sort((a, b) => a.pid - b.pid)) {
    if (!children.has(row.parent)) children.set(row.parent, []);
    children.get(row.parent)?.push(row);
  }
  const visit = (row: T, depth: number): (T & { depth: number })[] => [
    { ...row, depth },
    ...(children.get(row.pid) ?? []).flatMap((child) => visit(child, depth + 1)),
  ];
  const root = all.find(({ pid }) => pid === rootPid);
  return root ? visit(root, 0) : [];
}

function signalsIn(mask: string): number[] {
  const bits = BigInt(`0x${mask}`);
  return Array.from({ length: 64 }, (_, bit) => bit + 1).filter((signal) => (bits >> BigInt(signal - 1)) & 1n);
}

/** The live tree under one process, from lines of `ps -o PS_COLUMNS`. */
export function parseProcessTable(lines: readonly string[], rootPid: number): ProcessInfo[] {
  const rows = lines.flatMap((line) => {
    const [, pid, parent, state = "Z", rss, mask = "0", command = ""] =
      /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\d+)\s+([0-9a-f]+)\s+(.*)/i.exec(line) ?? [];
    if (state.startsWith("Z")) return [];
    const busy = /^[RD]/.test(state);
    return [
      {
        pid: Number(pid),
        parent: Number(parent),
        command: command.trim(),
        caught: signalsIn(mask),
        busy,
        memoryBytes: Number(rss) * 1024,
      },
    ];
  });
  return descendants(rows, rootPid).map(({ parent: _parent, ...process }) => process);
}
