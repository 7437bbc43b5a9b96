import type { Timeline } from "../suites/model/events.ts";
import type { Rule, Verdict } from "../suites/model/rule.ts";
import type { Settings } from "../suites/model/settings.ts";
import { judgeAll } from "./judge.ts";
import { plan } from "./plan.ts";
import type { Scheduler } from "./scheduler.ts";

/** Runs round after round until the plan wants nothing more, and judges what was recorded. */
export async function recordAndJudge(
  rules: readonly Rule[],
  scheduler: Scheduler,
  settings: Settings,
): Promise<Map<string, Verdict>> {
  const timelines: Timeline[] = [];
  const evidence = { settings, timelines };
  for (let starts = plan(rules, evidence); starts.length > 0; starts = plan(rules, evidence)) {
    timelines.push(...(await scheduler.run(starts)));
  }
  return judgeAll(rules, evidence);
}
