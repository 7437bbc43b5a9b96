import type { Timeline } from "../suites/model/events.ts";
import type { Rule, Verdict } from "../suites/model/rule.ts";
import { inconclusive } from "../suites/model/rule.ts";
import type { Scenario } from "../suites/model/scenario.ts";
import type { Settings } from "../suites/model/settings.ts";
import { knownFailures } from "./early.ts";
import { judgeAll } from "./judge.ts";
import { plan, planAhead } from "./plan.ts";
import type { Scheduler } from "./scheduler.ts";
import { describeStall, stallIn } from "./start/stalls.ts";

/** Runs round after round until the plan wants nothing more, and judges what was recorded. */
export async function recordAndJudge(
  rules: readonly Rule[],
  scheduler: Scheduler,
  settings: Settings,
  onFailure: (id: string, verdict: Verdict) => void = () => {},
): Promise<Map<string, Verdict>> {
  const timelines: Timeline[] = [];
  const evidence = { settings, timelines };
  const soFar: Timeline[] = [];
  const onEach = (timeline: Timeline): void => {
    soFar.push(timeline);
    if (!soFar.some(stallIn))
      for (const known of knownFailures(rules, { settings, timelines: soFar })) onFailure(...known);
  };
  for (let starts = plan(rules, evidence); starts.length > 0; starts = plan(rules, evidence)) {
    const record = async (some: readonly Scenario[][]): Promise<void> =>
      void timelines.push(...(await scheduler.run(some, onEach)));
    const long = starts.filter((start) => start.some((scenario) => scenario.long));
    let isWaiting = long.length > 0;
    const settled = await Promise.allSettled([
      record(long).finally(() => {
        isWaiting = false;
      }),
      record(starts.filter((start) => !long.includes(start))).then(() =>
        record(isWaiting ? planAhead(rules, evidence) : []),
      ),
    ]);
    for (const each of settled) if (each.status === "rejected") throw each.reason;
    const stall = timelines.map(stallIn).find(Boolean);
    if (stall) {
      const why = `No time can be trusted: on three tries of one stop, ${describeStall(stall)}. Try a quieter machine, or --jobs 1.`;
      return new Map(rules.map(({ id }) => [id, inconclusive(why)]));
    }
  }
  return judgeAll(rules, evidence);
}
