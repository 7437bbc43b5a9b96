import type { Options } from "../api/options.ts";
import { prepareChaos } from "../chaos/index.ts";
import { prepareRun } from "../prepared.ts";
import { runTargets } from "./run-targets.ts";

export async function runChaos(typed: Options): Promise<number> {
  const run = await prepareRun(typed);
  const { seed, tester } = prepareChaos(run.targets);
  // First, so that even a run that is killed can be repeated.
  process.stderr.write(`gskit: seed ${seed}\n`);
  return runTargets(tester, run);
}
