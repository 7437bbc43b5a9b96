import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../suites/chaos/random.ts";
import { pidsWithVariable } from "../../targets/drivers/proc.ts";
import { inTemporaryFolder } from "../testing/base-images.ts";
import { findCompose } from "../testing/compose-program.ts";
import { launch, REFERENCE, type Running } from "../testing/gskit.ts";
import { REFERENCE_IMAGE } from "../testing/images.ts";
import { leftoversOf } from "../testing/leftovers.ts";
import { inLanes } from "./lanes.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const AT_ONCE = 4;
const LIMIT_MS = 10_000;
const COMPOSE = {
  services: {
    app: { image: REFERENCE_IMAGE, depends_on: ["db"], volumes: ["./data:/data"] },
    db: { image: REFERENCE_IMAGE, volumes: ["db:/data"] },
  },
  volumes: { db: {} },
};
const ON_COMPOSE = ["--compose", "compose.json", "--service", "app"];
/** Each command, and about how long it takes to get through all that it does. */
const COMMANDS: readonly (readonly [readonly string[], number])[] = [
  [["test", "--image", "gskit-test/shell-form", "--grace", "30s"], 3000],
  [["test", "--grace", "30s", "--", "sh", "-c", `setsid sleep 600 & node ${REFERENCE}; exit`], 2000],
  [["test", ...ON_COMPOSE], 9000],
  [["chaos", ...ON_COMPOSE, "--runs", "1000"], 9000],
];
const WAYS: Readonly<Record<string, (child: Running["child"]) => unknown>> = {
  SIGINT: (child) => child.kill("SIGINT"),
  SIGTERM: (child) => child.kill("SIGTERM"),
  SIGKILL: (child) => child.kill("SIGKILL"),
  "a closed pipe": ({ stdout, stderr }) => [stdout?.destroy(), stderr?.destroy()],
};

/** How long after the interruption the last thing of that run went. */
async function timeCleanUp(args: readonly string[], way: string, afterMs: number, folder: string): Promise<number> {
  const mark = `${process.pid}-${performance.now()}`;
  const { child } = launch(args, { MESS: mark }, folder);
  await sleep(afterMs);
  WAYS[way]?.(child);
  const beganAt = performance.now();
  // The processes first, since nothing can be made once they have gone.
  const left = async (): Promise<unknown[]> => [
    ...(await pidsWithVariable(`MESS=${mark}`)),
    ...(await leftoversOf(child.pid)),
  ];
  while ((await left()).length > 0 && performance.now() - beganAt < 3 * LIMIT_MS) await sleep(200);
  const tookMs = performance.now() - beganAt;
  if (tookMs > LIMIT_MS)
    console.log(`  ${way} ${afterMs} ms into ${args.join(" ")} took ${Math.round(tookMs)} ms`, await left());
  return tookMs;
}

/** Ends runs in every way, at moments drawn from a seed. */
export async function checkMess(): Promise<void> {
  if (!(await findCompose())) throw new Error("This needs Docker Compose 2 or later.");
  const random = new Random(Number(process.env.SEED ?? 1));
  const trials = Array.from({ length: ROUNDS }, () => COMMANDS)
    .flat()
    .flatMap(([args, spanMs]) => Object.keys(WAYS).map((way) => ({ args, way, afterMs: random.between(0, spanMs) })));

  const longestMs: Record<string, number> = {};
  await inTemporaryFolder(async (folder) => {
    writeFileSync(join(folder, "compose.json"), JSON.stringify(COMPOSE));
    mkdirSync(join(folder, "data"));
    await inLanes(AT_ONCE, trials, async ({ args, way, afterMs }) => {
      const tookMs = Math.round(await timeCleanUp(args, way, afterMs, folder));
      longestMs[way] = Math.max(longestMs[way] ?? 0, tookMs);
    });
  });
  console.log(`The longest cleanups in ${trials.length} interrupted runs, ${AT_ONCE} at once, in ms`, longestMs);
}
