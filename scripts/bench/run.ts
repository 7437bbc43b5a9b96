// Times full runs on the reference server against the floor. Needs an engine on this machine.
// Usage: run.ts [SHUTDOWN_TIMEOUT_SECONDS...]
import { execFileSync } from "node:child_process";
import setUp from "../testing/global-setup.ts";
import { EVERY_HINT, GSKIT, HINTS, REFERENCE } from "../testing/gskit.ts";
import { REFERENCE_IMAGE } from "../testing/images.ts";

import { median as medianOf } from "./measure.ts";

const ROUNDS = 5;

function secondsFor(args: readonly string[]): number {
  const beganAt = performance.now();
  execFileSync(process.execPath, args, { stdio: "pipe", encoding: "utf8" });
  return (performance.now() - beganAt) / 1000;
}

/** Medians, with the commands taking turns so that a noisy moment hits them alike. */
function compare(commands: Record<string, readonly string[]>): void {
  const rounds = Array.from({ length: ROUNDS }, () => Object.values(commands).map(secondsFor));
  const median = (index: number): number => medianOf(rounds.map((round) => round[index] ?? 0));
  for (const [index, name] of Object.keys(commands).entries()) {
    console.log(`  ${name.padEnd(28)} ${median(index).toFixed(2)} s  ${(median(index) / median(0)).toFixed(2)}x`);
  }
}

await setUp();
for (const seconds of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [3, 8]) {
  const env = `SHUTDOWN_TIMEOUT_MS=${seconds * 1000}`;
  const test = [GSKIT, "test", "--env", env, "--shutdown-timeout", `${seconds}s`];
  const image = [...test, "--image", REFERENCE_IMAGE];
  console.log(`Shutdown timeout of ${seconds} s, medians of ${ROUNDS}`);
  compare({
    floor: ["scripts/bench/floor.mjs", REFERENCE_IMAGE, env],
    "container, no hints": image,
    "container, core hints": [...image, ...HINTS],
    "container, every hint": [...image, ...EVERY_HINT],
    "container, published port": [...image, "--reach", "published"],
    process: [...test, "--", "node", REFERENCE],
  });
}
console.log("Start-up");
compare({ "node -e 0": ["-e", "0"], "gskit --help": [GSKIT, "--help"] });
