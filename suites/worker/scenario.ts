import { randomInt } from "node:crypto";
import type { Scenario, Stage } from "../model/scenario.ts";
import { fill, type Job, matcher, needsTarget, type Step } from "../model/step.ts";
import { deferred, within } from "../model/waiting.ts";
import { checkStep } from "../traffic/steps.ts";

const POLL_MS = 50;
const SECOND_JOB_AFTER_MS = 400;
/** Workers that poll their queue often do so every few seconds. */
export const BEGIN_LIMIT_MS = 30_000;

/** The milestones of one job. `job-unseen` carries what the last look gave. */
export type Mark = "job-sent" | "job-refused" | "job-began" | "job-looked" | "job-finished" | "job-unseen";

/** Looks for one sign of a job. */
class Sign {
  isSeen = false;
  readonly #seen = deferred();
  readonly #stage: Stage;
  readonly #step: Step;
  readonly #id: string;
  readonly #name: Mark;
  #account: string | undefined;

  constructor(stage: Stage, step: Step, id: string, name: Mark) {
    this.#stage = stage;
    this.#step = step;
    this.#id = id;
    this.#name = name;
    if (step.kind !== "log") return;
    const matches = matcher(fill(step.expected, { id }));
    stage.onLog((text) => matches(text) && this.#see());
  }

  #see(): void {
    if (!this.isSeen) this.#stage.record({ type: "milestone", name: this.#name, text: this.#id });
    this.isSeen = true;
    this.#seen.resolve();
  }

  async look(): Promise<void> {
    if (this.isSeen || this.#step.kind === "log") return;
    const { succeeded, account } = await checkStep(this.#stage, this.#step, { id: this.#id });
    if (succeeded) this.#see();
    else this.#account = account;
  }

  /** Looks until it is seen, the time is up or the target has exited. */
  async watch(limitMs: number): Promise<boolean> {
    const until = performance.now() + limitMs;
    while (!this.isSeen && !this.#stage.isOver() && performance.now() < until) {
      await this.look();
      await within(POLL_MS, Promise.race([this.#seen.promise, this.#stage.over]));
    }
    return this.isSeen;
  }

  giveUp(): void {
    if (!this.isSeen) this.#stage.record({ type: "milestone", name: "job-unseen", text: this.#account ?? "" });
  }
}

/** Starts a job and waits for it to begin. Returns the sign of its end. */
async function beginJob(stage: Stage, job: Job): Promise<Sign | undefined> {
  // Digits only, so that it suits a numeric key too.
  const id = String(randomInt(1e8, 1e9));
  const began = new Sign(stage, job.began, id, "job-began");
  const finished = new Sign(stage, job.finished, id, "job-finished");
  await finished.look();
  stage.record({ type: "milestone", name: "job-sent", text: id });
  // Not awaited: a request may be answered only when its job is done.
  const refused = checkStep(stage, job.start, { id }).then(async ({ succeeded, account }) => {
    if (succeeded || began.isSeen) return stage.over;
    stage.record({ type: "milestone", name: "job-refused", text: account });
  });
  await Promise.race([began.watch(BEGIN_LIMIT_MS), refused]);
  if (began.isSeen) return finished;
  began.giveUp();
  return undefined;
}

/** Watches until the exit, and looks once more after it. */
async function awaitEnd(finished: Sign, job: Job): Promise<void> {
  if (!(await finished.watch(Infinity)) && !needsTarget(job.finished)) await finished.look();
}

/** A job is under way when the signal comes. Another copy of the worker could take it, or finish it. */
export const jobAtSignal: Scenario = {
  id: "job",
  exclusive: true,
  async prepare(stage) {
    const { job } = stage.settings;
    const finished = job && (await beginJob(stage, job));
    if (!finished) return undefined;
    return async () => {
      // The first look tells a job that was over before the signal could matter.
      await finished.look();
      stage.record({ type: "milestone", name: "job-looked" });
      await awaitEnd(finished, job);
    };
  },
};

/** Whether several jobs can be told apart, and their ends seen once the target has gone. */
export function canFeed({ began, finished }: Job): boolean {
  return !needsTarget(finished) && [began, finished].every((step) => JSON.stringify(step).includes("{{id}}"));
}

/** Jobs keep coming, for `feedMs` after the stop begins, to a worker that may go on taking them until a timer ends it. */
export function jobsFed(feedMs: number): Scenario {
  return {
    id: "jobs-fed",
    exclusive: true,
    async prepare(stage) {
      const { job } = stage.settings;
      const first = job && (await beginJob(stage, job));
      if (!first) return undefined;
      return async () => {
        const until = performance.now() + feedMs;
        // Two in turn, so that one is waiting whenever the other ends.
        const feed = async (current: Sign | undefined): Promise<void> => {
          if (current) await awaitEnd(current, job);
          const next = !stage.isOver() && performance.now() < until && (await beginJob(stage, job));
          if (next) await feed(next);
        };
        await Promise.all([feed(first), within(SECOND_JOB_AFTER_MS, stage.over).then(() => feed(undefined))]);
      };
    },
  };
}

/** The same with no signal, to show that the end of a job can be seen at all. */
export const jobUndisturbed: Scenario = {
  id: "job-control",
  exclusive: true,
  async prepare(stage) {
    const { job, graceMs } = stage.settings;
    const finished = job && (await beginJob(stage, job));
    await finished?.watch(Math.max(3 * graceMs, BEGIN_LIMIT_MS));
    finished?.giveUp();
    return undefined;
  },
};

/** Where only the target can tell how a job ended, asks a later start of it about these jobs, in order. */
export function jobsRecalled(ids: readonly string[]): Scenario {
  return {
    id: "job-recalled",
    exclusive: true,
    async prepare(stage) {
      const step = stage.settings.job?.finished;
      for (const id of ids) {
        if (step && (await checkStep(stage, step, { id })).succeeded)
          stage.record({ type: "milestone", name: "job-finished", text: id });
      }
      return undefined;
    },
  };
}
