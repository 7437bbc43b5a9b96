import { type EventOf, eventsOf, firstEvent, type Timeline } from "../model/events.ts";
import {
  type Evidence,
  fail,
  inconclusive,
  notFound,
  notRecorded,
  pass,
  type Rule,
  stopIn,
  timelineOf,
  type Verdict,
} from "../model/rule.ts";
import { type Job, needsTarget } from "../model/step.ts";
import { type Stop, sinceSignal } from "../model/stop.ts";
import { formatDuration } from "../model/words.ts";
import { BEGIN_LIMIT_MS, canFeed, jobAtSignal, jobsFed, jobsRecalled, jobUndisturbed, type Mark } from "./scenario.ts";

/** A job that ends sooner after the signal may have outrun a worker that waits for nothing. */
const LUCKY_MS = 150;
/** Longer than closing connections and exiting usually take. */
const TIMER_MS = 500;

const causes = {
  abandoned: {
    cause: "The worker exits, or closes what the job needs, without waiting for the job that it has taken.",
    fix: "On the signal, stop taking jobs, wait for those under way, and only then close connections and exit.",
  },
  "child-signalled": {
    cause:
      "This platform signals every process, so a job that runs in a child process is killed even if the worker waits for it. A worker that does not wait looks the same.",
    fix: "Have the job's process ignore the stop signal (RQ and Celery have settings for Heroku), and have the worker wait for it.",
  },
  "keeps-taking": {
    cause:
      "The worker goes on taking jobs while it stops, and then exits whatever is under way. A pre_stop hook that only sleeps does not change that.",
    fix: "On the signal, stop taking jobs first. Then exit when the last has finished, not after a fixed time.",
  },
  "too-long": {
    cause: "The job needs longer than the worker is given.",
    fix: "Lengthen the grace period and the worker's own timeout, or split the job into steps that can be resumed.",
  },
};
type Cause = keyof typeof causes;

function markIn(timeline: Timeline | undefined, name: Mark): EventOf<"milestone"> | undefined {
  return timeline && eventsOf(timeline, "milestone").find((milestone) => milestone.name === name);
}

function lastLook(timeline: Timeline | undefined): string {
  const account = markIn(timeline, "job-unseen")?.text;
  return account ? ` Last time, it ${account}.` : " Check the text, and that the worker does not buffer its output.";
}

function whyNotBegun(timeline: Timeline): string {
  const refused = markIn(timeline, "job-refused");
  return refused
    ? `No job could be started: --job-start ${refused.text}.`
    : `--job-began was not seen within ${formatDuration(BEGIN_LIMIT_MS)} of starting a job.${lastLook(timeline)}`;
}

function idsOf(evidence: Evidence): string[] {
  return [jobAtSignal, jobUndisturbed].flatMap(
    (scenario) => markIn(timelineOf(evidence, scenario), "job-sent")?.text ?? [],
  );
}

function judgeFinished(stop: Stop, finished: EventOf<"milestone">, { finished: step }: Job): Verdict<Cause> {
  const { timeline } = stop;
  if (finished.at < (markIn(timeline, "job-sent")?.at ?? 0))
    return inconclusive("--job-finished holds before any job is started. Put {{id}} in it, or add `=> TEXT`.");
  const atFirstLook = step.kind !== "log" && finished.at <= (markIn(timeline, "job-looked")?.at ?? 0);
  if (atFirstLook || finished.at < stop.deliveredAt + LUCKY_MS)
    return inconclusive("The job was over as soon as the signal came. Start one that takes a second or two.");
  const when = step.kind === "log" ? sinceSignal(stop, finished.at) : "before the exit";
  return pass(`A job that was under way at ${stop.signal.signal} finished ${when}.`);
}

/** It stayed on after its job, or a hook outlasted the job, so that one job did not show what it waits for. */
function mayWaitForTimer(stop: Stop, finished: EventOf<"milestone">): boolean {
  return (
    stop.endedAt - finished.at > TIMER_MS || finished.at < (firstEvent(stop.timeline, "hook-ended")?.at ?? 0) + LUCKY_MS
  );
}

function judgeFed(stop: Stop): Verdict<Cause> | undefined {
  const marks = eventsOf(stop.timeline, "milestone");
  const done = new Set(marks.flatMap(({ name, text }) => (name === "job-finished" ? [text] : [])));
  const lost = marks.find(({ name, text }) => name === "job-began" && !done.has(text));
  const ending = stop.killed ? "SIGKILL came" : "it exited";
  return (
    lost &&
    fail(
      "keeps-taking",
      `A job that began ${sinceSignal(stop, lost.at)} was unfinished when ${ending}, ${formatDuration(stop.endedAt - lost.at)} later.`,
      [lost, ...stop.events],
    )
  );
}

function judgeUnfinished(evidence: Evidence, stop: Stop, began: EventOf<"milestone">, job: Job): Verdict<Cause> {
  const control = timelineOf(evidence, jobUndisturbed);
  if (!control) return notRecorded;
  const [from, to] = [markIn(control, "job-began"), markIn(control, "job-finished")];
  if (!from) return inconclusive(whyNotBegun(control));
  if (!to) return inconclusive(`--job-finished is not seen even when no signal is sent.${lastLook(control)}`);
  if (to.at < from.at) return inconclusive("--job-finished holds before a job begins. Put {{id}} in it.");

  const tookMs = to.at - from.at;
  if (needsTarget(job.finished)) {
    const recalled = timelineOf(evidence, jobsRecalled([]));
    const [stopped, undisturbed] = idsOf(evidence).map(
      (id) => recalled && eventsOf(recalled, "milestone").some(({ text }) => text === id),
    );
    // A later start may have done the job again, so it counts only if the first stayed long enough.
    const hadTime = stop.endedAt - began.at > 0.8 * tookMs - LUCKY_MS;
    if (hadTime && stopped)
      return pass(`A job that was under way at ${stop.signal.signal} was found finished by the next start.`);
    if (hadTime && !undisturbed)
      return inconclusive(
        "Only the target knows how a job ended, and it forgets when it exits. Look for a log line with --job-finished.",
      );
  }
  const ending = stop.killed ? "SIGKILL came" : `it exited, ${sinceSignal(stop, stop.endedAt)}`;
  const waited = stop.killed
    ? tookMs > evidence.settings.graceMs - 1000
    : stop.tookMs > 2000 && stop.endedAt - began.at < tookMs;
  return fail(
    waited ? "too-long" : evidence.settings.receivers === "first" ? "abandoned" : "child-signalled",
    `A job was unfinished when ${ending}. Undisturbed, one takes ${formatDuration(tookMs)}.`,
    [began, ...stop.events],
  );
}

export const job: Rule<Cause> = {
  id: "worker/job",
  requirement: "A job under way at the stop signal finishes before the exit.",
  method:
    "With no other copy of the target running, gskit takes --job-start, waits for --job-began, sends the signal, and looks for --job-finished. If that is not seen, it runs a job with no signal, to rule out a wrong hint. If the worker stays on after the job, it tries again with jobs that keep coming.",
  causes,
  blockedBy: ["signal/forwarded"],
  suitsWorkers: true,
  scenarios: ({ job }) => (job ? [jobAtSignal] : []),

  followUp(evidence) {
    const stop = stopIn(evidence, jobAtSignal);
    const { job, graceMs } = evidence.settings;
    if (!stop || !job) return [];
    const finished = markIn(stop.timeline, "job-finished");
    if (finished) {
      const hookMs = (firstEvent(stop.timeline, "hook-ended") ?? stop.signal).at - stop.signal.at;
      return canFeed(job) && mayWaitForTimer(stop, finished) ? [jobsFed(hookMs + graceMs / 2)] : [];
    }
    const control = timelineOf(evidence, jobUndisturbed);
    if (!control) return [jobUndisturbed];
    return needsTarget(job.finished) && markIn(control, "job-finished") ? [jobsRecalled(idsOf(evidence))] : [];
  },

  judge(evidence) {
    const { job } = evidence.settings;
    if (!job) return notFound("jobs", "Describe a job with --job-start, --job-began and --job-finished.");
    const timeline = timelineOf(evidence, jobAtSignal);
    if (!timeline) return notRecorded;
    const [stop, began] = [stopIn(evidence, jobAtSignal), markIn(timeline, "job-began")];
    if (!stop || !began) return inconclusive(whyNotBegun(timeline));
    const finished = markIn(timeline, "job-finished");
    if (!finished) return judgeUnfinished(evidence, stop, began, job);
    const verdict = judgeFinished(stop, finished, job);
    if (verdict.status !== "pass" || !mayWaitForTimer(stop, finished)) return verdict;
    const fed = stopIn(evidence, jobsFed(0));
    if (fed) return judgeFed(fed) ?? verdict;
    const addId = "Put {{id}} in --job-began and --job-finished, and let a log line or a command show the end";
    return finished.at < (firstEvent(timeline, "hook-ended")?.at ?? 0)
      ? inconclusive(`The job was over before the pre_stop hook was. ${addId}.`)
      : { ...verdict, untested: `jobs that it takes while it stops (${addId.replace("P", "p")})` };
  },
};
