import type { Timeline } from "../suites/model/events.ts";
import { type Evidence, inconclusive, type Rule, type Verdict } from "../suites/model/rule.ts";
import type { Scenario } from "../suites/model/scenario.ts";
import type { Settings } from "../suites/model/settings.ts";
import { knownFailures } from "./early.ts";
import { judgeAll } from "./judge.ts";
import { plan, planAhead, planUrgent } from "./plan.ts";
import type { Scheduler } from "./scheduler.ts";
import { describeStall, stallIn } from "./start/stalls.ts";

type OnFailure = (id: string, verdict: Verdict) => void;
type Starts = readonly (readonly Scenario[])[];

/** Runs one round, with the follow-ups that need not wait for its end, and adds its timelines to `timelines`. */
async function recordRound(
  rules: readonly Rule[],
  starts: Starts,
  scheduler: Scheduler,
  evidence: Evidence & { readonly timelines: Timeline[] },
  onFailure: OnFailure,
): Promise<void> {
  const soFar = { ...evidence, timelines: [...evidence.timelines] };
  const begun = new Set<Scenario>();
  const urgent: Promise<PromiseSettledResult<void>[]>[] = [];
  const onEach = (timeline: Timeline): void => {
    soFar.timelines.push(timeline);
    if (soFar.timelines.some(stallIn)) return;
    for (const known of knownFailures(rules, soFar)) onFailure(...known);
    const fresh = planUrgent(rules, soFar).filter((start) => !start.some((scenario) => begun.has(scenario)));
    if (fresh.length > 0) urgent.push(Promise.allSettled([record(fresh)]));
  };
  const record = async (some: Starts): Promise<void> => {
    for (const scenario of some.flat()) begun.add(scenario);
    evidence.timelines.push(...(await scheduler.run(some, onEach)));
  };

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
  for (const each of urgent) settled.push(...(await each));
  for (const each of settled) if (each.status === "rejected") throw each.reason;
}

/** Runs round after round until the plan wants nothing more, and judges what was recorded. */
export async function recordAndJudge(
  rules: readonly Rule[],
  scheduler: Scheduler,
  settings: Settings,
  onFailure: OnFailure = () => {},
): Promise<Map<string, Verdict>> {
  const evidence = { settings, timelines: [] as Timeline[] };
  for (let starts = plan(rules, evidence); starts.length > 0; starts = plan(rules, evidence)) {
    await recordRound(rules, starts, scheduler, evidence, onFailure);
    const stall = evidence.timelines.map(stallIn).find(Boolean);
    if (stall) {
      const why = `No time can be trusted: on three tries of one stop, ${describeStall(stall)}. Try a quieter machine, or --jobs 1.`;
      return new Map(rules.map(({ id }) => [id, inconclusive(why)]));
    }
  }
  return judgeAll(rules, evidence);
}
