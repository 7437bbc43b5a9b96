import { RunError } from "../../suites/model/errors.ts";
import type { AfterSignal, Scenario } from "../../suites/model/scenario.ts";
import { within } from "../../suites/model/waiting.ts";
import { formatDuration } from "../../suites/model/words.ts";
import type { LiveStage } from "./live-stage.ts";

const AFTER_KILL_MS = 60_000;

/** In order, so that one scenario's requests never queue behind another's on a server with one worker. */
export async function prepareAll(stage: LiveStage, scenarios: readonly Scenario[]): Promise<AfterSignal[]> {
  const steps: AfterSignal[] = [];
  for (const scenario of scenarios) {
    const step = await scenario.prepare(stage);
    if (step) steps.push(step);
  }
  return steps;
}

/** Stops the target as its platform would: the signal, the grace period, SIGKILL. */
async function enforceGrace(stage: LiveStage): Promise<void> {
  await stage.signalled;
  const { ownStop } = stage.target;
  await within(ownStop?.limitMs ?? stage.graceLeftMs, stage.over);
  if (!stage.isOver()) {
    if (ownStop) throw new RunError(`The platform had not finished the stop after ${formatDuration(ownStop.limitMs)}.`);
    stage.record({ type: "grace-expired" });
    await stage.target.signal("SIGKILL");
    await within(AFTER_KILL_MS, stage.over);
    if (!stage.isOver()) throw new RunError(`No exit was reported in ${formatDuration(AFTER_KILL_MS)} after SIGKILL.`);
  }
  await stage.target.exited;
  await stage.settle();
}

/** Runs the scenarios' steps from the moment that the stop signal has been delivered. */
export async function playStop(stage: LiveStage, steps: readonly AfterSignal[], endsEarly: boolean): Promise<void> {
  const stopped = enforceGrace(stage);
  const played = Promise.all(steps.map((step) => step()));
  await Promise.race([stopped, played]);
  await Promise.all([played, endsEarly && !stage.isOver() ? undefined : stopped]);
}
