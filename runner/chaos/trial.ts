import { judgeRun } from "../../suites/chaos/judge.ts";
import { entriesOf } from "../../suites/chaos/ledger.ts";
import { playing, type Trace } from "../../suites/chaos/scenario.ts";
import type { Means } from "../../suites/chaos/scene.ts";
import { Tally } from "../../suites/chaos/tally.ts";
import { rules } from "../../suites/index.ts";
import type { Plan } from "../../suites/model/chaos.ts";
import type { Timeline } from "../../suites/model/events.ts";
import type { Run } from "../../suites/model/result.ts";
import type { Verdict } from "../../suites/model/rule.ts";
import { type Stop, stopOf } from "../../suites/model/stop.ts";
import { marksOf } from "../../suites/traffic/marks.ts";
import type { Scheduler } from "../scheduler.ts";

/** If gskit stands still for longer, it cannot tell what the target did meanwhile. */
const MOST_LAG_MS = 750;

export interface Trial {
  readonly plan: Plan;
  readonly timeline: Timeline;
  /** With the signal at time 0. */
  readonly tally: Tally;
  readonly verdicts: ReadonlyMap<string, Verdict>;
  /** The first rule of the contract that it broke, of those that would fail the gate. */
  readonly broken: string | undefined;
  readonly lagMs: number;
}

/** Plays plans on one target, and judges them. */
export class Trials {
  /** One for each start. Only those that are kept whole have their connections. */
  readonly runs: Run[] = [];
  readonly means: Means;
  readonly jobs: number;
  readonly #scheduler: Scheduler;
  readonly #usuals: Timeline;
  readonly #counts: (id: string, verdict: Verdict) => boolean;
  readonly #places = new WeakMap<Timeline, number>();

  constructor(
    scheduler: Scheduler,
    means: Means,
    usuals: Timeline,
    jobs: number,
    counts: (id: string, verdict: Verdict) => boolean,
  ) {
    this.#scheduler = scheduler;
    this.means = means;
    this.#usuals = usuals;
    this.jobs = jobs;
    this.#counts = counts;
    this.#note(usuals);
    // What its stack is known by.
    this.runs[0] = {
      scenario: usuals.scenarios.join("+"),
      events: usuals.events.filter((event) => !("exchange" in event)),
    };
  }

  #note(timeline: Timeline): void {
    const stop = marksOf(timeline, this.means.settings.graceMs);
    const events = timeline.events.filter(
      (event) => !("exchange" in event) && event.type !== "log" && event.type !== "processes",
    );
    this.#places.set(
      timeline,
      this.runs.push({ scenario: timeline.scenarios.join("+"), ...(stop && { stop }), events }) - 1,
    );
  }

  keepWhole({ timeline }: Trial): void {
    const place = this.#places.get(timeline) ?? -1;
    this.runs[place] = { ...(this.runs[place] as Run), events: timeline.events };
  }

  async run(id: string, plan: Plan): Promise<Trial> {
    const { settings, survey } = this.means;
    const trace: Trace = { signalAt: 0, lagMs: 0 };
    const timeline = await this.#scheduler.runAndForget(playing(id, plan, survey, trace));
    this.#note(timeline);
    const stop = stopOf(timeline, settings.graceMs) as Stop;
    const { book, signalAt, lagMs } = trace;
    const facts = { stop, plan, settings, survey, troubles: book?.troubles ?? new Set<number>(), lagMs };
    const isJudged = lagMs <= MOST_LAG_MS;
    const entries = entriesOf(facts);

    const tally = new Tally();
    if (book) tally.absorb(book.tally, -signalAt);
    if (book && book.begun !== tally.requests.sent + book.kept)
      throw new Error(`${book.begun} requests were begun, but ${tally.requests.sent + book.kept} were settled`);
    for (const { fate, exchange } of entries)
      tally.add(fate === "lost" && !isJudged ? "induced" : fate, exchange.beganAt - stop.signal.at);
    const verdicts = isJudged ? judgeRun(facts, entries, this.#usuals) : new Map<string, Verdict>();
    const broken = rules.find(
      (rule) => verdicts.has(rule.id) && this.#counts(rule.id, verdicts.get(rule.id) as Verdict),
    )?.id;
    return { plan, timeline, tally, verdicts, broken, lagMs };
  }

  /** Runs `work` in as many lanes as may run side by side. It returns, or throws, only when all have ended. */
  async inLanes(work: () => Promise<void>, most = Infinity): Promise<void> {
    const settled = await Promise.allSettled(Array.from({ length: Math.min(this.jobs, most) }, work));
    for (const each of settled) if (each.status === "rejected") throw each.reason;
  }
}
