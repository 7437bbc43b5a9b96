import { rules } from "../suites/index.ts";
import { GskitError, RunError, UsageError } from "../suites/model/errors.ts";
import type { Result, RuleResult } from "../suites/model/result.ts";
import type { Verdict } from "../suites/model/rule.ts";
import { whenAborted } from "../suites/model/waiting.ts";
import type { Watchers } from "../targets/drivers/container/image.ts";
import { readinessNotes } from "./notes.ts";
import { parseOptions } from "./options/parse.ts";
import { reproduceCommand } from "./options/reproduce.ts";
import { type Redact, redactorFor } from "./options/secrets.ts";
import { selectRules } from "./options/selection.ts";
import type { Options, TypedOptions } from "./options/table.ts";
import { rulesInPlay } from "./plan.ts";
import { applySelection, overallVerdict } from "./policy.ts";
import { type Judged, proveFix } from "./prove-fix.ts";
import { combine } from "./repeat.ts";
import { recordAndJudge } from "./rounds.ts";
import { ruleResult } from "./rule-result.ts";
import { Scheduler } from "./scheduler.ts";
import { openDriver, settingsFor } from "./set-up.ts";

async function run(typed: TypedOptions, options: Options, redact: Redact, watchers: Watchers): Promise<Result> {
  const origin = performance.now();
  const selection = selectRules(options);
  const driver = await Promise.race([openDriver(options, watchers), whenAborted(watchers.signal)]);
  if (!driver) throw watchers.signal.reason;
  const settings = settingsFor(options, driver);
  const scheduling = {
    driver,
    settings,
    readyTimeoutMs: options.readyTimeout,
    jobs: options.jobs,
    origin,
    redact,
    ...watchers,
  };
  const scheduler = new Scheduler(scheduling);

  const inPlay = rulesInPlay(rules, selection.selected);
  const repetitions: Map<string, Verdict>[] = [];
  while (repetitions.length < options.repeat) repetitions.push(await recordAndJudge(inPlay, scheduler, settings));
  const verdicts = rules.map((rule) => ({
    rule,
    ...combine(repetitions.map((judged) => applySelection(rule.id, judged.get(rule.id), selection))),
  }));
  const proof = await proveFix(verdicts, scheduling);

  const timelines = [...scheduler.timelines, ...(proof?.timelines ?? [])];
  const resultOf = ({ rule, ...verdict }: Judged): RuleResult =>
    ruleResult(rule, verdict, timelines, reproduceCommand(typed, rule.id, redact));
  const afterFix = proof && { summary: proof.summary, rules: proof.verdicts.map(resultOf) };
  return {
    schemaVersion: 1,
    verdict: overallVerdict(verdicts, options.strict),
    target: {
      ...driver.info,
      name: redact(driver.info.name),
      stopSignal: settings.stopSignal,
      graceMs: settings.graceMs,
    },
    rules: verdicts.map((verdict) => ({ ...resultOf(verdict), ...(afterFix && verdict.tree && { afterFix }) })),
    found: verdicts.flatMap(({ found }) => found ?? []),
    untested: [
      ...verdicts.flatMap(({ untested }) => untested ?? []),
      ...(driver.info.kind === "process" ? ["PID 1 behaviour (test the image for that)"] : []),
    ],
    notes: [...readinessNotes(timelines, settings), ...scheduler.notes],
    durationMs: Math.round(performance.now() - origin),
    runs: timelines.map(({ scenarios, events }) => ({ scenario: scenarios.join("+"), events })),
  };
}

/** Tests one target: record, judge, and gather the result. It leaves nothing running, even when aborted. */
export async function check(typed: TypedOptions, watchers: Watchers): Promise<Result> {
  const options = parseOptions(typed);
  const redact = redactorFor(options);
  try {
    return await run(typed, options, redact, watchers);
  } catch (error) {
    if (!(error instanceof GskitError)) throw error;
    throw new (error instanceof UsageError ? UsageError : RunError)(redact(error.message), error.details.map(redact));
  }
}
