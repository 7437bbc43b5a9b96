import { openAtSignal } from "../model/exchanges.ts";
import type { Status } from "../model/result.ts";
import { type Evidence, inconclusive, stopIn, timelineOf, type Verdict } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { listenerWatch } from "./listener-watch.ts";
import { lastServedAt, servedUntil } from "./probes.ts";
import { drain } from "./scenarios.ts";
import { DISTINCT_MS } from "./work.ts";

// What is opened before the signal grows old in a lame-duck delay. It may finish there, and so never meet
// the drain, or trip an ordinary timeout, which would be blamed on the drain.

const SUFFIX = "@late";
/** Time for a scenario to set its scene before the listener closes. */
const LEAD_MS = 900;

function lameDuckMs(evidence: Evidence): number {
  const stop = stopIn(evidence, drain);
  return stop && !servedUntil(stop) ? lastServedAt(stop) - stop.deliveredAt : 0;
}

/** The scenario alone, with its scene set after the signal and just before the delay ends. */
function late(scenario: Scenario, delayMs: number): Scenario {
  return {
    id: scenario.id + SUFFIX,
    ...(scenario.exclusive && { exclusive: true }),
    async prepare(stage) {
      await listenerWatch(stage);
      return async () => {
        await within(delayMs - LEAD_MS, stage.over);
        const step = await scenario.prepare(stage);
        stage.record({ type: "scene-set" });
        await step?.();
      };
    },
  };
}

/** The scenario played late, if the server has a delay long enough for that. */
export function lateVariant(evidence: Evidence, scenario: Scenario): Scenario | undefined {
  const delayMs = lameDuckMs(evidence);
  return delayMs < LEAD_MS ? undefined : late(scenario, delayMs);
}

/** Those of the scenarios whose connections a lame-duck delay may have spoilt, to be played again late. */
export function replayLate(evidence: Evidence, scenarios: readonly Scenario[], status: Status): Scenario[] {
  const delayMs = lameDuckMs(evidence);
  if (delayMs < LEAD_MS || status === "skip") return [];
  return scenarios.flatMap((scenario) => {
    const stop = stopIn(evidence, scenario);
    if (!stop || stop.timeline.scenarios.includes(scenario.id + SUFFIX)) return [];
    const lifetimes = openAtSignal(stop.timeline, ...(scenario.opens ?? [])).map(
      ({ endedAt }) => endedAt - stop.deliveredAt,
    );
    // What ends with the signal itself has been dealt with by the shutdown.
    const endedMeanwhile = lifetimes.some((ms) => ms > DISTINCT_MS && ms < delayMs);
    return lifetimes.length > 0 && (endedMeanwhile || status !== "pass") ? [late(scenario, delayMs)] : [];
  });
}

/** A replay that opened nothing in time says nothing, and neither did the start that it replaces. */
export function missedTheDelay(evidence: Evidence, scenarios: readonly Scenario[]): Verdict<never> | undefined {
  const missed = scenarios.some((scenario) => {
    const timeline = timelineOf(evidence, scenario);
    return (
      timeline?.scenarios.includes(scenario.id + SUFFIX) &&
      openAtSignal(timeline, ...(scenario.opens ?? [])).length === 0
    );
  });
  return missed
    ? inconclusive("It could not be kept open until the lame-duck delay ended. Test with a shorter delay.")
    : undefined;
}
