import { randomInt } from "node:crypto";
import { UsageError } from "../../suites/model/errors.ts";
import type { Tester } from "../check-all.ts";
import { requireWritable } from "../outputs.ts";
import type { Prepared } from "../prepared.ts";
import { readReplay } from "./replay-file.ts";
import { chaosOne } from "./run.ts";

/** Fixes the seed, and refuses what it can before anything starts. */
export function prepareChaos(targets: readonly Prepared[]): { seed: number; tester: Tester } {
  const { seed: given, replay: file, save } = (targets[0] as Prepared).options;
  if (targets.some(({ options }) => options.cluster))
    throw new UsageError("Chaos does not run on a cluster. Leave out --cluster to run it from the manifest.");
  if (save) requireWritable("save", save);
  const replay = file === undefined ? undefined : readReplay(file);
  const seed = replay?.seed ?? given ?? randomInt(1_000_000);
  return { seed, tester: (target, watchers) => chaosOne(target, { seed, replay }, watchers) };
}
