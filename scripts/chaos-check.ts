// Measures chaos at length: how soon it finds each race, and whether it cries wolf. Needs the images that `npm test` builds.
// Usage: chaos-check.ts races | chaos-check.ts IMAGE RUNS [FLAG...]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Result } from "../suites/model/result.ts";
import { races } from "../targets/reference/faults/races.ts";
import { gskit, launch } from "./testing/gskit.ts";

const SEEDS = 10;
const folder = mkdtempSync(join(tmpdir(), "gskit-"));
const [what = "races", runs = "300", ...flags] = process.argv.slice(2);

/** Only the first seed is shrunk and replayed: the others are interrupted once they have found it. */
async function hunt(fault: string, seed: number): Promise<string> {
  const target = ["--image", process.env.IMAGE ?? "gskit-test/faulty", "--env", `FAULT=${fault}`, "--json", "-"];
  const beganAt = performance.now();
  const { child, finished, untilItSays } = launch(
    ["chaos", ...target, "--seed", String(seed), "--duration", "60s"],
    {},
    folder,
  );
  const isFound = await untilItSays(/ failed/).then(
    () => true,
    () => false,
  );
  const seconds = `${((performance.now() - beganAt) / 1000).toFixed(0)} s`;
  if (seed > 1) child.kill("SIGINT");
  const { finding } = (JSON.parse((await finished).stdout) as Result).chaos ?? {};
  if (!isFound || !finding?.file) return "missed";
  if (seed > 1) return seconds;
  const again: Result = JSON.parse(
    (await gskit(["chaos", ...target, "--replay", finding.file, "--runs", "6"], {}, folder)).stdout,
  );
  return `${seconds} (${JSON.stringify([...finding.plan.clients, ...finding.plan.faults])} replays ${again.chaos?.finding?.reproduced.times ?? 0} of 6)`;
}

if (what === "races") {
  for (const fault of Object.keys(races)) {
    const outcomes: string[] = [];
    for (let seed = 1; seed <= SEEDS; seed++) outcomes.push(await hunt(fault, seed));
    console.log(`${fault}: ${outcomes.join(", ")}`);
  }
} else {
  const { code, stdout } = await gskit(["chaos", "--image", what, "--runs", runs, ...flags], {}, folder);
  console.log(stdout);
  process.exitCode = code ?? 1;
}
rmSync(folder, { recursive: true });
