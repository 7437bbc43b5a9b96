import { rules } from "../suites/index.ts";
import type { Timeline } from "../suites/model/events.ts";
import { profiles } from "../suites/model/profiles.ts";
import type { Result, RuleResult } from "../suites/model/result.ts";
import { stopIn, timelineOf, type Verdict } from "../suites/model/rule.ts";
import { forwarded } from "../suites/signal/forwarded.ts";
import { marksOf } from "../suites/traffic/marks.ts";
import { conclude } from "./conclude.ts";
import type { Context, Watchers } from "./context.ts";
import { crashNotes, hookNotes, killNotes, readinessNotes } from "./notes.ts";
import { reproduceCommand } from "./options/reproduce.ts";
import { rulesInPlay } from "./plan.ts";
import { applySelection, whyNotApplicable } from "./policy.ts";
import { type Prepared, withTarget } from "./prepared.ts";
import { type Judged, Prover } from "./prove-fix.ts";
import { combine } from "./repeat.ts";
import { recordAndJudge } from "./rounds.ts";
import { ruleResult } from "./rule-result.ts";
import { Scheduler, type SchedulerOptions } from "./scheduler.ts";

async function run(prepared: Prepared, scheduling: SchedulerOptions, context: Context): Promise<Result> {
  const { source, options, selection, secrets } = prepared;
  const { settings } = scheduling;
  const { redact } = secrets;

  const reasons = new Map(
    rules.map((rule) => [rule.id, whyNotApplicable(rule, settings, profiles[options.profile], selection)]),
  );
  const applicable = rules.filter(({ id }) => !reasons.get(id));

  const prover = new Prover(applicable, scheduling);
  context.defer(() => prover.close());
  const scheduler: Scheduler = new Scheduler({
    ...scheduling,
    onProcesses: (tree) => selection.selected.has(forwarded.id) && prover.anticipate(scheduler, tree),
  });

  const inPlay = rulesInPlay(applicable, selection.selected);
  const repetitions: Map<string, Verdict>[] = [];
  const announce = (key: string, { summary }: Verdict): void => {
    if (selection.selected.has(key)) context.onProgress({ type: "finished", key, text: `${key} fails: ${summary}` });
  };
  while (repetitions.length < options.repeat)
    repetitions.push(await recordAndJudge(inPlay, scheduler, settings, announce));
  const verdicts = rules.map((rule) => {
    const summary = reasons.get(rule.id);
    const judged = repetitions.map((each): Verdict | undefined =>
      summary ? { status: "skip", summary } : each.get(rule.id),
    );
    return { rule, ...combine(judged.map((verdict) => applySelection(rule.id, verdict, selection))) };
  });
  const proof = await prover.proofFor(scheduler, verdicts);

  const timelines = [...scheduler.timelines, ...prover.timelines];
  const resultOf = ({ rule, ...verdict }: Judged): RuleResult =>
    ruleResult(
      rule,
      { ...verdict, summary: redact(verdict.summary) },
      timelines,
      reproduceCommand(source, rule.id, selection.required.has(rule.id), redact),
    );
  const afterFix = proof && { summary: redact(proof.summary), rules: proof.verdicts.map(resultOf) };
  // A rule lists its own scenario last, after those that it only compares with.
  const runOf = ({ rule, status }: Judged): Pick<RuleResult, "run"> => {
    const own =
      status === "skip"
        ? undefined
        : rule.scenarios(settings).findLast((scenario) => stopIn({ settings, timelines }, scenario));
    return own ? { run: timelines.indexOf(timelineOf({ settings, timelines }, own) as Timeline) } : {};
  };
  const isSpotless = verdicts.every(({ status }) => status === "pass" || status === "skip");
  return conclude(prepared, scheduling, context, {
    judged: verdicts.map((each) => ({ ...resultOf(each), ...runOf(each), ...(afterFix && each.tree && { afterFix }) })),
    found: verdicts.flatMap(({ found }) => found ?? []),
    untested: verdicts.flatMap(({ untested }) => untested ?? []),
    notes: [
      ...readinessNotes(timelines, settings),
      ...hookNotes(scheduler.timelines, settings),
      ...crashNotes(verdicts, { settings, timelines: scheduler.timelines }),
      ...scheduler.notes,
      ...(isSpotless ? killNotes(scheduler.timelines, settings) : []),
    ],
    runs: timelines.map((timeline) => {
      const stop = marksOf(timeline, settings.graceMs);
      return { scenario: timeline.scenarios.join("+"), ...(stop && { stop }), events: timeline.events };
    }),
    isExhaustive: true,
  });
}

/** Tests one target from this machine: record, judge, and gather the result. */
export function checkHere(prepared: Prepared, watchers: Watchers): Promise<Result> {
  return withTarget(prepared, watchers, (scheduling, context) => run(prepared, scheduling, context));
}
