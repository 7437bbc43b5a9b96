import { Tally } from "../../suites/chaos/tally.ts";
import type { Plan } from "../../suites/model/chaos.ts";
import type { Verdict } from "../../suites/model/rule.ts";
import type { Trial, Trials } from "./trial.ts";

/** A lag that is worth a word. */
const NOTABLE_LAG_MS = 250;

export interface Limits {
  readonly runs: number;
  readonly durationMs: number;
  readonly stopsAtFailure: boolean;
}

/** What the runs so far add up to. It keeps no more of them than its verdicts cite. */
export class Totals {
  runs = 0;
  /** The runs in which gskit fell behind, and of those the ones that it could not judge. */
  behind = 0;
  unjudged = 0;
  readonly tally: Tally = new Tally();
  readonly used: Record<string, number> = {};
  /** For each rule: how many runs exercised it, how many of those broke it, and the first of the worst. */
  readonly rules: Map<string, { exercised: number; broken: number; worst: Verdict }> = new Map();
  failure: { trial: Trial; run: number } | undefined;
  failures = 0;

  add(trial: Trial, run: number, trials: Trials): void {
    const { plan, verdicts, broken, lagMs } = trial;
    this.tally.absorb(trial.tally, 0);
    if (lagMs > NOTABLE_LAG_MS) this.behind += 1;
    if (verdicts.size === 0) {
      this.unjudged += 1;
      return;
    }
    this.runs += 1;
    for (const name of namesIn(plan)) this.used[name] = (this.used[name] ?? 0) + 1;
    let isCited = this.runs === 1;
    for (const [id, verdict] of verdicts) {
      const known = this.rules.get(id) ?? { exercised: 0, broken: 0, worst: { status: "pass", summary: "" } };
      const isWorse =
        verdict.status !== "pass" && verdict.status !== known.worst.status && known.worst.status !== "fail";
      this.rules.set(id, {
        exercised: known.exercised + 1,
        broken: known.broken + Number(verdict.status !== "pass"),
        worst: isWorse ? verdict : known.worst,
      });
      isCited ||= isWorse;
    }
    if (isCited) trials.keepWhole(trial);
    if (broken) this.failures += 1;
    if (broken) this.failure ??= { trial, run };
  }
}

function namesIn({ moment, clients, faults }: Plan): string[] {
  const when = { "start-up": ["during-start-up"], ready: ["right-after-readiness"], settled: [] }[moment];
  return [...new Set([...clients, ...faults].map(({ kind }) => kind)), ...when];
}

/** Plays plans side by side until a limit is reached. */
export async function campaign(
  trials: Trials,
  plans: Iterator<Plan>,
  limits: Limits,
  totals: Totals,
  onRun: () => void,
): Promise<void> {
  const until = performance.now() + limits.durationMs;
  let begun = 0;
  await trials.inLanes(async () => {
    while (
      begun < limits.runs &&
      (begun === 0 || performance.now() < until) &&
      !(limits.stopsAtFailure && totals.failure)
    ) {
      const run = ++begun;
      totals.add(await trials.run(`run-${run}`, plans.next().value), run, trials);
      onRun();
    }
  });
}
