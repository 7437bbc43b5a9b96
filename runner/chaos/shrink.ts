import { differenceOf, simplerPlans } from "../../suites/chaos/simplify.ts";
import { rules } from "../../suites/index.ts";
import type { Finding, Plan } from "../../suites/model/chaos.ts";
import type { Trial, Trials } from "./trial.ts";

const FIRST_TRIALS = 6;
const MOST_TRIALS = 12;
const BUDGET_MS = 90_000;

export interface Shrunk {
  smallest: Trial;
  reproduced: Finding["reproduced"];
}

/** A simpler plan may show that an earlier rule was the cause all along. */
function showsAgain({ broken }: Trial, wanted: string | undefined): boolean {
  const place = (id: string | undefined): number => rules.findIndex((rule) => rule.id === id);
  return (
    broken === wanted ||
    (broken !== undefined && place(broken) < place(wanted) && ["signal/forwarded", "http/in-flight"].includes(broken))
  );
}

/** Plays a plan up to `times` times, and returns the trials that failed as before. */
async function retry(
  trials: Trials,
  plan: Plan,
  wanted: string | undefined,
  times: number,
  enough: number,
): Promise<{ failed: Trial[]; of: number }> {
  const failed: Trial[] = [];
  let of = 0;
  await trials.inLanes(async () => {
    while (of < times && failed.length < enough) {
      of += 1;
      const trial = await trials.run("shrinking", plan);
      if (showsAgain(trial, wanted)) failed.push(trial);
    }
  }, times);
  return { failed, of };
}

/** Makes `state.smallest` as small as still fails. It is kept up to date, so that an interruption loses nothing. */
export async function shrink(trials: Trials, state: Shrunk, onProgress: (plan: Plan) => void): Promise<void> {
  const until = performance.now() + BUDGET_MS;
  const measure = async (): Promise<void> => {
    const { failed, of } = await retry(trials, state.smallest.plan, state.smallest.broken, FIRST_TRIALS, Infinity);
    state.reproduced = { times: failed.length, of };
  };
  const original = state.smallest;
  await measure();
  // Enough trials that a plan which fails as often as this one is seldom taken for cured.
  const rate = (state.reproduced.times + 1) / (state.reproduced.of + 2);
  const times = Math.min(MOST_TRIALS, Math.max(trials.jobs, Math.ceil(Math.log(0.1) / Math.log(1 - rate))));
  // A step must not trade a sure failure for one that is seldom seen.
  const enough = rate > 0.6 && times > 2 ? 2 : 1;

  const needed = new Set<string>();
  const next = ({ plan }: Trial): Plan | undefined =>
    simplerPlans(plan).find((each) => !needed.has(differenceOf(plan, each)));
  for (let plan = next(state.smallest); plan && performance.now() < until; plan = next(state.smallest)) {
    onProgress(state.smallest.plan);
    const { failed } = await retry(trials, plan, state.smallest.broken, times, enough);
    if (failed[0] && failed.length >= enough)
      Object.assign(state, { smallest: failed[0], reproduced: { times: 1, of: 1 } });
    else needed.add(differenceOf(state.smallest.plan, plan));
  }
  if (state.smallest !== original) await measure();
}
