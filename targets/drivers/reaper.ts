// A program of its own, which a Guard starts with the chores that gskit did not live to do.
import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Brood } from "./brood.ts";
import type { Chore } from "./guard.ts";
import { sendSignal } from "./program.ts";

/** The engine may still be making something that gskit asked for, so it is swept again after each of these. */
const PAUSES_MS = [0, 1000, 3000];

async function sweep(run: string): Promise<void> {
  const [{ connectEngine }, { sweepRun }] = await Promise.all([
    import("./container/engine.ts"),
    import("./container/sweep.ts"),
  ]);
  for (const pauseMs of PAUSES_MS) {
    await sleep(pauseMs);
    await Promise.allSettled([connectEngine(process.env).then((engine) => sweepRun(engine, run))]);
  }
}

async function leaveCluster(context: string, namespace: string): Promise<void> {
  const [{ Cluster }, { removeNamespace }] = await Promise.all([
    import("./kubernetes/cluster/client.ts"),
    import("./kubernetes/cluster/namespace.ts"),
  ]);
  await removeNamespace(Cluster.named(context, namespace));
}

async function perform(chore: Chore): Promise<void> {
  if ("run" in chore) await sweep(chore.run);
  else if ("namespace" in chore) await leaveCluster(chore.context, chore.namespace);
  else if ("group" in chore) sendSignal(-chore.group, "SIGKILL");
  else if ("folder" in chore) await rm(chore.folder, { recursive: true, force: true });
  else await new Brood(chore.marker).kill();
}

await Promise.allSettled(process.argv.slice(2).map((text) => perform(JSON.parse(text))));
process.exit();
