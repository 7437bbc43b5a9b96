import { setMaxListeners } from "node:events";
import { NotReady, RunError } from "../suites/model/errors.ts";
import type { ProcessInfo, Timeline } from "../suites/model/events.ts";
import type { Progress } from "../suites/model/result.ts";
import type { Scenario } from "../suites/model/scenario.ts";
import { stopOf } from "../suites/model/stop.ts";
import { StartAgain } from "../suites/model/target.ts";
import { formatDuration } from "../suites/model/words.ts";
import { Slots } from "./slots.ts";
import { Recording } from "./start/recording.ts";
import { describeStall, stallIn } from "./start/stalls.ts";
import { runStart, type StartRequest } from "./start/start.ts";

const MOST_RESTARTS = 4;
/** A boot that takes longer than this is worth a second one beside it, if there is room for two that may be large. */
const QUICK_BOOT_MS = 700;
const LARGE_BYTES = 1024 ** 3;
const TRIES_AFTER_A_STALL = 2;
/** The scenario name of a start that never got as far as its scenarios. */
const START_UP = "start-up";

export interface SchedulerOptions
  extends Pick<
    StartRequest,
    "driver" | "settings" | "surroundings" | "readyTimeoutMs" | "gate" | "setUp" | "caveats" | "secrets" | "signal"
  > {
  readonly jobs: number | undefined;
  /** The `performance.now()` that timelines count from. */
  readonly origin: number;
  onProgress(progress: Progress): void;
  /** Hears what each start runs, as its stop begins. */
  onProcesses?(processes: readonly ProcessInfo[]): void;
}

/** What all the starts of one target have in common. */
interface Common {
  readonly slots: Slots;
  readonly learnt: StartRequest["learnt"];
  hasBooted: boolean;
}

function outcomeOf(timeline: Timeline, graceMs: number): string {
  const stop = stopOf(timeline, graceMs);
  if (stop?.killed) return `killed after ${formatDuration(graceMs)}`;
  return stop?.exit ? `exited with ${stop.exit.status} after ${formatDuration(stop.tookMs)}` : "recorded";
}

/** Runs starts of the target: the first alone until it has booted, if it may migrate a database, and then side by side. */
export class Scheduler {
  /** In the order that the starts began. */
  readonly timelines: Timeline[] = [];
  readonly notes: string[] = [];
  readonly #options: SchedulerOptions;
  readonly #common: Common;
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;

  constructor(options: SchedulerOptions, common: Common = { slots: new Slots(), learnt: {}, hasBooted: false }) {
    this.#common = common;
    this.#options = options;
    this.#signal = AbortSignal.any([options.signal, this.#failure.signal]);
    setMaxListeners(0, this.#signal);
  }

  /** Another scheduler, whose starts take their turns with this one's but fail by themselves. */
  beside(options: SchedulerOptions): Scheduler {
    return new Scheduler(options, this.#common);
  }

  /** Resolves, or rejects with the first error, only when every start has been removed. */
  async run(
    starts: readonly (readonly Scenario[])[],
    onEach: (timeline: Timeline) => void = () => {},
  ): Promise<Timeline[]> {
    const settled = await Promise.allSettled(
      starts.map(async (scenarios) => {
        const timeline = await this.#runUnstalled(scenarios);
        onEach(timeline);
        return timeline;
      }),
    );
    this.#signal.throwIfAborted();
    this.timelines.sort((a, b) => (a.events[0]?.at ?? 0) - (b.events[0]?.at ?? 0));
    return settled.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
  }

  /** One start whose timeline the scheduler does not keep, since a campaign has too many. */
  async runAndForget(scenario: Scenario): Promise<Timeline> {
    const [settled] = await Promise.allSettled([this.#runWithRetry([scenario])]);
    this.#signal.throwIfAborted();
    return this.#forget((settled as PromiseFulfilledResult<Timeline>).value);
  }

  #forget(timeline: Timeline): Timeline {
    this.timelines.splice(this.timelines.indexOf(timeline), 1);
    return timeline;
  }

  /** A start is repeated for a stall alone, whatever it showed, so this favours no verdict. */
  async #runUnstalled(scenarios: readonly Scenario[], triesLeft = TRIES_AFTER_A_STALL): Promise<Timeline> {
    const timeline = await this.#runWithRetry(scenarios);
    const stall = stallIn(timeline);
    if (!stall || triesLeft === 0) return timeline;
    this.#forget(timeline);
    this.notes.push(`A stop was repeated, because ${describeStall(stall)}.`);
    return this.#runUnstalled(scenarios, triesLeft - 1);
  }

  async #runWithRetry(scenarios: readonly Scenario[]): Promise<Timeline> {
    const isExclusive = scenarios.some(({ exclusive }) => exclusive);
    const timeline = await this.#common.slots.use(async () => {
      const beganInCompany = this.#common.slots.limit > 1;
      try {
        return await this.#runUntilReachable(scenarios);
      } catch (error) {
        // Unless some copy has got ready, there is no reason to blame the company.
        const hadCompany = this.#common.hasBooted && !isExclusive && (beganInCompany || this.#common.slots.limit > 1);
        if (error instanceof NotReady && hadCompany) return this.#goOneAtATime();
        // Inside the slot, so that no waiting start is launched in between.
        this.#failure.abort(error);
        throw error;
      }
    }, isExclusive);
    return timeline ?? this.#runWithRetry(scenarios);
  }

  #goOneAtATime(): undefined {
    if (this.#common.slots.limit > 1)
      this.notes.push(
        "The target did not start beside a copy of itself, so it ran one at a time. --jobs 1 saves the attempt.",
      );
    this.#common.slots.limit = 1;
  }

  async #runUntilReachable(scenarios: readonly Scenario[]): Promise<Timeline> {
    for (let restarts = 0; restarts < MOST_RESTARTS; restarts++) {
      try {
        return await this.#runOnce(scenarios);
      } catch (error) {
        if (!(error instanceof StartAgain)) throw error;
      }
    }
    throw new RunError("The target listens on different ports each time that it starts. Name one with --port.");
  }

  async #runOnce(scenarios: readonly Scenario[]): Promise<Timeline> {
    const { driver, settings, jobs, origin, secrets, onProgress } = this.#options;
    this.#signal.throwIfAborted();
    const ids = scenarios.map(({ id }) => id);
    const key = ids.length > 3 ? `${scenarios[0]?.shares} (${ids.length} scenarios)` : ids.join("+");
    const recording = new Recording(origin, secrets.redact);
    const onPhase = (phase: string): void => onProgress({ type: "activity", key, text: `${key}: ${phase}` });
    const onUnderWay = (processes: readonly ProcessInfo[]): void => {
      const memoryBytes = processes.reduce((sum, each) => sum + each.memoryBytes, 0);
      if (!this.#common.hasBooted)
        this.#common.slots.limit = driver.runsSideBySide() ? (jobs ?? driver.capacity(memoryBytes)) : 1;
      this.#common.hasBooted = true;
      this.#options.onProcesses?.(processes);
    };

    const admitSecond = (): void => {
      if (driver.sharesNothing && !this.#common.hasBooted)
        this.#common.slots.limit = Math.min(2, jobs ?? driver.capacity(LARGE_BYTES));
    };

    onPhase("starting");
    const slowBoot = setTimeout(admitSecond, QUICK_BOOT_MS);
    try {
      await runStart({
        ...this.#options,
        scenarios,
        recording,
        signal: this.#signal,
        learnt: this.#common.learnt,
        onPhase,
        onUnderWay,
      });
    } catch (error) {
      this.timelines.push({ scenarios: [START_UP], events: recording.events });
      throw error;
    } finally {
      clearTimeout(slowBoot);
    }
    const timeline = { scenarios: ids, events: recording.events };
    this.timelines.push(timeline);
    onProgress({ type: "finished", key, text: `${key}: ${outcomeOf(timeline, settings.graceMs)}` });
    return timeline;
  }
}
