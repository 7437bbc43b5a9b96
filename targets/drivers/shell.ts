import type { Output, RunContext } from "../../suites/model/surroundings.ts";
import { Brood } from "./brood.ts";
import { Guard } from "./guard.ts";
import { type Invocation, runProgram } from "./program.ts";

const broods = new WeakMap<RunContext, Brood>();

/** The processes that live no longer than the run. */
function broodOf(context: RunContext): Brood {
  const known = broods.get(context);
  if (known) return known;
  const brood = new Brood();
  const guard = new Guard({ marker: brood.marker });
  context.defer(() => guard.after(() => brood.kill()));
  broods.set(context, brood);
  return brood;
}

/** Runs a user's command on this machine. A daemon that it starts lasts until the run ends. */
export function runShell(
  command: string,
  { cwd, env }: Pick<Invocation, "cwd" | "env">,
  context: RunContext,
): Promise<Output> {
  return runProgram(process.platform === "win32" ? ["cmd", "/c", command] : ["sh", "-c", command], {
    cwd,
    env: { ...env, ...broodOf(context).env },
    signal: context.signal,
    limitMs: context.patienceMs,
  });
}
