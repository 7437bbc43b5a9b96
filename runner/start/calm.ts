import type { ProcessInfo } from "../../suites/model/events.ts";
import type { Stage } from "../../suites/model/scenario.ts";
import { within } from "../../suites/model/waiting.ts";

const LOOK_INTERVAL_MS = 150;
/** A booting worker may be asleep, waiting for its database. */
const LEAST_FOR_WORKERS_MS = 1000;
const MOST_MS = 5000;

function hasWorkers(tree: readonly ProcessInfo[]): boolean {
  return new Set(tree.map(({ depth }) => depth)).size < tree.length;
}

/**
 * Waits for the processes to settle, and returns them. One worker can answer while others are
 * still booting, and those have no signal handler yet.
 */
export async function awaitCalm(stage: Stage): Promise<readonly ProcessInfo[]> {
  const beganAt = performance.now();
  let tree = await stage.target.processes();
  while (tree.length > 1 && !stage.isOver() && performance.now() - beganAt < MOST_MS) {
    await within(LOOK_INTERVAL_MS, stage.over);
    const before = tree;
    tree = await stage.target.processes();
    const settled = tree.length === before.length && !tree.some(({ busy }) => busy);
    if (settled && (!hasWorkers(tree) || performance.now() - beganAt >= LEAST_FOR_WORKERS_MS)) break;
  }
  return tree;
}

/** With no port and no sign of readiness, a worker is ready once it has been idle for a second and handles the signal. */
export async function awaitWorker(stage: Stage): Promise<void> {
  const beganAt = performance.now();
  const isSettled = (tree: readonly ProcessInfo[]): boolean =>
    !tree.some(({ busy }) => busy) &&
    (tree.length === 0 || tree.some(({ caught }) => caught.includes(stage.settings.stopSignalNumber)));
  for (let calmLooks = 0; !stage.isOver() && performance.now() - beganAt < MOST_MS; ) {
    await within(LOOK_INTERVAL_MS, stage.over);
    calmLooks = isSettled(await stage.target.processes()) ? calmLooks + 1 : 0;
    if (calmLooks * LOOK_INTERVAL_MS >= LEAST_FOR_WORKERS_MS) return;
  }
}
