import { unusable } from "../../suites/chaos/catalogue.ts";
import { plansFrom } from "../../suites/chaos/generate.ts";
import type { Means } from "../../suites/chaos/scene.ts";
import { type Survey, surveying } from "../../suites/chaos/survey.ts";
import { SLICE_MS } from "../../suites/chaos/tally.ts";
import { rules } from "../../suites/index.ts";
import { type Campaign, describePlan, type Finding, type Plan, type Replay } from "../../suites/model/chaos.ts";
import { messageOf, UsageError } from "../../suites/model/errors.ts";
import { firstEvent } from "../../suites/model/events.ts";
import { profiles } from "../../suites/model/profiles.ts";
import { failsGate, type Result } from "../../suites/model/result.ts";
import type { Verdict } from "../../suites/model/rule.ts";
import { count } from "../../suites/model/words.ts";
import { adopt } from "../adoption.ts";
import { allowancesOf, conclude } from "../conclude.ts";
import type { Context, Watchers } from "../context.ts";
import { replayCommand } from "../options/reproduce.ts";
import { applySelection, whyNotApplicable } from "../policy.ts";
import { type Prepared, withTarget } from "../prepared.ts";
import { ruleResult } from "../rule-result.ts";
import { Scheduler, type SchedulerOptions } from "../scheduler.ts";
import { campaign, Totals } from "./campaign.ts";
import { saveReplay } from "./replay-file.ts";
import { type Shrunk, shrink } from "./shrink.ts";
import { Trials } from "./trial.ts";
import { campaignVerdict } from "./verdicts.ts";

const ROUTE_HINTS = ["slow", "load", "ws", "sse"] as const;
const USUAL_RUNS = { campaign: 50, replay: 10 };

export interface Orders {
  readonly seed: number;
  readonly replay: Replay | undefined;
  /** A failure is neither shrunk nor saved. */
  readonly onlyFinds?: boolean;
}

async function openTrials(prepared: Prepared, scheduling: SchedulerOptions): Promise<Trials> {
  const { options, selection } = prepared;
  const { settings, driver } = scheduling;
  // The load needs CPU too, so a core carries fewer runs than it does scenarios.
  const jobs = options.jobs ?? Math.max(1, Math.ceil(driver.capacity(0) / 3));
  const scheduler = new Scheduler({ ...scheduling, onProgress: () => {} });
  let survey: Survey | undefined;
  scheduling.onProgress({ type: "activity", key: "chaos", text: "Looking at the target" });
  const usuals = await scheduler.runAndForget(
    surveying((found) => {
      survey = found;
    }),
  );
  const repeatsSignals =
    !("signal/second" in profiles[options.profile].skips) || selection.required.has("signal/second");
  const counts = (id: string, { status, summary }: Verdict): boolean => {
    const [adopted] = adopt([{ id, status, summary }], allowancesOf(prepared)).rules;
    return selection.selected.has(id) && adopted !== undefined && failsGate(adopted, options.strict);
  };
  return new Trials(scheduler, { settings, survey, driver, repeatsSignals }, usuals, jobs, counts);
}

function plansFor({ options }: Prepared, { seed, replay }: Orders, trials: Trials): Iterator<Plan> {
  if (replay) {
    const missing = ROUTE_HINTS.find((name) => replay.hints?.includes(name) && !options[name]);
    if (missing)
      throw new UsageError(
        `--replay needs --${missing}, as the run that saved it had. Without it the plan would send other requests.`,
      );

    const unused = unusable(trials.means);
    const { kind } = [...replay.plan.clients, ...replay.plan.faults].find((part) => unused[part.kind]) ?? {};
    if (kind)
      throw new UsageError(
        `--replay needs ${kind}, which this target does not allow: ${unused[kind]}. Give the options of the run that saved it.`,
      );
    return { next: () => ({ value: replay.plan }) };
  }
  const { events = [] } = trials.runs[0] ?? {};
  const bootMs = (firstEvent({ events }, "ready") ?? events.at(-1) ?? { at: 0 }).at - (events[0]?.at ?? 0);
  return plansFrom(seed, trials.means, {
    connections: options.connections,
    rate: options.rate,
    startUpMs: options.duringStartup ? bootMs : undefined,
  });
}

function foundIn({ survey }: Means): string[] {
  return [survey?.socket && "WebSocket", survey?.stream && "SSE", survey?.hasHttp2 && "HTTP/2"].filter(
    (name) => typeof name === "string",
  );
}

function lagNotes({ behind, unjudged }: Totals): string[] {
  const left = unjudged > 0 ? ` ${count(unjudged, "run")} could not be judged.` : "";
  return behind > 0
    ? [
        `gskit itself fell behind in ${count(behind, "run")}, and allowed for that.${left} Lower --jobs, --rate or --connections.`,
      ]
    : [];
}

function findingOf(
  { options }: Prepared,
  { seed, replay, onlyFinds }: Orders,
  totals: Totals,
  shrunk: Shrunk,
  context: Context,
): Finding {
  const { plan, broken: rule = "", verdicts } = shrunk.smallest;
  const finding = {
    rule,
    run: totals.failure?.run ?? 0,
    plan,
    original: totals.failure?.trial.plan ?? plan,
    reproduced: shrunk.reproduced,
  };
  if (replay || onlyFinds) return { ...finding, ...(options.replay && { file: options.replay }) };
  try {
    return {
      ...finding,
      file: saveReplay(
        {
          replayVersion: 1,
          seed,
          rule,
          summary: verdicts.get(rule)?.summary ?? "",
          hints: ROUTE_HINTS.filter((name) => options[name]),
          plan,
        },
        options.save,
      ),
    };
  } catch (error) {
    context.note(`The plan could not be saved: ${messageOf(error)}. It is in the JSON result.`);
    return finding;
  }
}

async function run(
  prepared: Prepared,
  orders: Orders,
  scheduling: SchedulerOptions,
  context: Context,
  { signal }: Watchers,
): Promise<Result> {
  const { options, selection, source, secrets } = prepared;
  const { seed, replay } = orders;
  const trials = await openTrials(prepared, scheduling);
  const runs = options.runs ?? (options.duration ? Infinity : USUAL_RUNS[replay ? "replay" : "campaign"]);
  const totals = new Totals();
  const show = (text: string): void => context.onProgress({ type: "activity", key: "chaos", text });
  const onRun = (): void => {
    const { sent, lost } = totals.tally.requests;
    show(
      `${totals.runs}${runs === Infinity ? "" : ` of ${runs}`} runs: ${count(sent, "request")}, ${lost} lost${totals.failure ? `, and ${totals.failure.trial.broken} failed` : ""}`,
    );
  };

  let shrunk: Shrunk | undefined;
  try {
    await campaign(
      trials,
      plansFor(prepared, orders, trials),
      { runs, durationMs: options.duration ?? Infinity, stopsAtFailure: !replay },
      totals,
      onRun,
    );
    shrunk = totals.failure && { smallest: totals.failure.trial, reproduced: { times: 1, of: 1 } };
    if (shrunk && !replay && !orders.onlyFinds)
      await shrink(trials, shrunk, (plan) =>
        show(`${shrunk?.smallest.broken} failed. Shrinking ${describePlan(plan)}`),
      );
  } catch (error) {
    // An interrupted campaign still has something to say.
    if (!signal.aborted || totals.runs === 0) throw error;
  }
  if (totals.failure && (replay || !shrunk))
    shrunk = {
      smallest: totals.failure.trial,
      reproduced: { times: totals.failures, of: replay ? totals.runs : totals.failures },
    };
  if (shrunk) trials.keepWhole(shrunk.smallest);

  const finding = shrunk && findingOf(prepared, orders, totals, shrunk, context);
  const again = replayCommand(
    source,
    finding?.file ? ["--replay", finding.file] : ["--seed", String(seed)],
    secrets.redact,
  );
  const judged = rules.map((rule) => {
    const summary = whyNotApplicable(rule, trials.means.settings, profiles[options.profile], selection);
    const verdict: Verdict = summary
      ? { status: "skip", summary }
      : campaignVerdict(rule.id, totals, shrunk?.smallest, trials.means, replay !== undefined);
    // What only `test` can judge is not required here.
    const asked =
      verdict.status === "skip" && !verdict.untested ? { ...selection, required: new Set<string>() } : selection;
    return ruleResult(rule, applySelection(rule.id, verdict, asked), trials.runs, again);
  });
  const isClean = [...totals.rules.values()].every(({ worst }) => worst.status !== "fail");
  const chaos: Campaign = {
    runs: totals.runs,
    refusals: totals.tally.refusals,
    used: totals.used,
    unused: unusable(trials.means),
    ...(isClean && totals.runs > 0 && { ruledOut: Number((1 - 0.05 ** (1 / totals.runs)).toPrecision(3)) }),
    ...(finding && { finding }),
    ...(signal.aborted && { interrupted: true }),
    sliceMs: SLICE_MS,
    slices: totals.tally.slices,
  };
  const replayed =
    replay && !finding
      ? [`The plan, which broke ${replay.rule}, reproduced in 0 of ${count(totals.runs, "run")}.`]
      : [];
  const result = conclude(prepared, scheduling, context, {
    judged,
    runs: trials.runs,
    found: foundIn(trials.means),
    untested: judged.flatMap(({ absent }) => absent ?? []),
    notes: [...replayed, ...lagNotes(totals)],
    isExhaustive: false,
  });
  const verdict = signal.aborted && result.verdict === "pass" ? "inconclusive" : result.verdict;
  return { ...result, verdict, seed, requests: totals.tally.requests, chaos };
}

/** Stops one target again and again under traffic. If it is aborted, it gives the result so far. */
export function chaosOne(prepared: Prepared, orders: Orders, watchers: Watchers): Promise<Result> {
  return withTarget(prepared, watchers, (scheduling, context) => run(prepared, orders, scheduling, context, watchers));
}
