import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";

export interface Usage {
  readonly stdout: string;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

/** Runs a program under GNU time. */
export async function measure(command: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Usage> {
  const child = spawn("/usr/bin/time", ["-f", "\nused %U %S %M", ...command], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  const [user = 0, system = 0, kilobytes = 0] = /used (\S+) (\S+) (\S+)\s*$/.exec(stderr)?.slice(1).map(Number) ?? [];
  if (!stdout) throw new Error(`${command.join(" ")} said:\n${stderr}`);
  return { stdout, cpuSeconds: user + system, peakMegabytes: kilobytes / 1024 };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
