import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Result, RuleResult } from "../../suites/model/result.ts";

export const GSKIT = resolve("dist/gskit.js");
export const REFERENCE = resolve("dist/reference/server.mjs");
export const FAULTY = resolve("dist/reference/faulty.mjs");
/** Short enough to keep the suite quick, and long enough to tell every behaviour apart. */
export const QUICK: readonly string[] = ["--grace", "5s"];
export const HINTS: readonly string[] = ["--slow", "/slow", "--hang", "/hang", "--ws", "/ws"];

export const EVERY_HINT: readonly string[] = [
  ...HINTS,
  ..."--upload /upload --download /download --sse /events --mcp /mcp --grpc demo.Demo/Slow --grpc demo.Demo/Ticks".split(
    " ",
  ),
];

export interface Finished {
  readonly pid: number | undefined;
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Running {
  readonly child: ChildProcess;
  readonly finished: Promise<Finished>;
  untilItSays(pattern: RegExp): Promise<void>;
}

export function launch(args: readonly string[], env: NodeJS.ProcessEnv = {}, cwd?: string): Running {
  const child = spawn(GSKIT, args, { cwd, env: { ...process.env, FORCE_COLOR: undefined, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  const finished = once(child, "close").then(([code]) => ({ pid: child.pid, code, ...output }));
  const untilItSays = async (pattern: RegExp): Promise<void> => {
    while (!pattern.test(output.stderr)) {
      const ended = await Promise.race([once(child.stderr, "data").then(() => false), finished]);
      if (ended) throw new Error(`gskit ended without saying ${pattern}:\n${output.stderr}`);
    }
  };
  return { child, finished, untilItSays };
}

export function gskit(args: readonly string[], env?: NodeJS.ProcessEnv, cwd?: string): Promise<Finished> {
  return launch(args, env, cwd).finished;
}

export interface Tested extends Finished {
  readonly result: Result;
  /** The statuses of the rules that did not pass, other than those that were left out or had nothing to judge. */
  readonly others: Record<string, string>;
  rule(id: string): RuleResult | undefined;
}

/** Runs `gskit test` and reads its result. `stderr` holds the summary. */
export async function testWith(args: readonly string[], env?: NodeJS.ProcessEnv, cwd?: string): Promise<Tested> {
  const finished = await gskit(["test", "--json", "-", ...args], env, cwd);
  if (!finished.stdout) throw new Error(`gskit exited with ${finished.code}:\n${finished.stderr}`);
  const result: Result = JSON.parse(finished.stdout);
  const others = Object.fromEntries(
    result.rules
      .filter(
        ({ status, absent, summary }) => status !== "pass" && !absent && !/^Not (applicable|selected)/.test(summary),
      )
      .map(({ id, status }) => [id, status]),
  );
  return { ...finished, result, others, rule: (id) => result.rules.find((rule) => rule.id === id) };
}
