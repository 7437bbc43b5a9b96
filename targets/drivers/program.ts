import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Writable } from "node:stream";
import { RunError } from "../../suites/model/errors.ts";
import type { Output } from "../../suites/model/surroundings.ts";
import { within } from "../../suites/model/waiting.ts";
import { formatDuration } from "../../suites/model/words.ts";

import { Guard } from "./guard.ts";

const MOST_KEPT_BYTES = 16 * 1024 * 1024;
const LINES_SHOWN = 15;

/** Keeps the end of what is written to it. */
export class Tail extends Writable {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    while (this.#bytes > MOST_KEPT_BYTES) this.#bytes -= this.#chunks.shift()?.length ?? 0;
    done();
  }

  get text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}

/** The last lines of some output, to show under an error. */
export function lastLines(text: string): string[] {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .slice(-LINES_SHOWN)
    .map((line) => `  ${line}`);
}

export function sendSignal(pid: number, name: string): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

export interface Invocation {
  readonly signal: AbortSignal;
  readonly limitMs?: number | undefined;
  readonly cwd?: string | undefined;
  readonly env?: NodeJS.ProcessEnv;
}

/** Runs a program on this machine to its end, and leaves none of its children behind. A missing program exits with 127. */
export async function runProgram(
  [program = "", ...args]: readonly string[],
  { signal, limitMs, cwd, env }: Invocation,
): Promise<Output> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: process.platform !== "win32",
    stdio: ["ignore", "pipe", "pipe"],
  });
  const { pid } = child;
  if (pid === undefined) return { status: 127, stdout: "", stderr: String((await once(child, "error"))[0].message) };

  const guard = new Guard({ group: pid });
  const [stdout, stderr] = [child.stdout.pipe(new Tail()), child.stderr.pipe(new Tail())];
  const closed = once(child, "close");
  const kill = (): void => (process.platform === "win32" ? void child.kill() : sendSignal(-pid, "SIGKILL"));
  signal.addEventListener("abort", kill);
  const exit = once(child, "exit");
  const ending = await (limitMs === undefined ? exit : within(limitMs, exit));
  signal.removeEventListener("abort", kill);
  await guard.after(kill);
  await within(1000, closed);
  signal.throwIfAborted();
  if (!ending)
    throw new RunError(`\`${args.at(-1)}\` did not finish in ${formatDuration(limitMs ?? 0)} (--ready-timeout).`);
  const [code, name] = ending as [number | null, NodeJS.Signals];
  return { status: code ?? 128 + constants.signals[name], stdout: stdout.text, stderr: stderr.text };
}
