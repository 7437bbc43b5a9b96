import type { Options } from "../api/options.ts";
import { checkOne } from "../check-one.ts";
import { prepareRun } from "../prepared.ts";
import { runTargets } from "./run-targets.ts";

export async function runTest(typed: Options): Promise<number> {
  return runTargets(checkOne, await prepareRun(typed));
}
