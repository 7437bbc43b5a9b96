import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export interface Usage {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

/** Runs a program under GNU time. */
export async function measure(command: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Usage> {
  const child = spawn("/usr/bin/time", ["-f", "\nused %U %S %M", ...command], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  const [user = 0, system = 0, kilobytes = 0] = /used (\S+) (\S+) (\S+)\s*$/.exec(stderr)?.slice(1).map(Number) ?? [];
  return { status, stdout, stderr, cpuSeconds: user + system, peakMegabytes: kilobytes / 1024 };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
