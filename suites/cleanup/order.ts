import { inFlight } from "../http/in-flight.ts";
import { eventsOf, firstEvent } from "../model/events.ts";
import { durationOf, type Exchange, exchangesOf, nameOf } from "../model/exchanges.ts";
import {
  blocked,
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
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { formatDuration, listOf } from "../model/words.ts";
import { canPause, explainPausedHarm, heldByPause, pauseAloneHarms, pausedDependencies } from "../traffic/paused.ts";
import { drain } from "../traffic/scenarios.ts";
import { usualFor } from "../traffic/usual.ts";
import { acceptedWork, DISTINCT_MS } from "../traffic/work.ts";

const ADD_USES = "Name a route that does with --uses PATH.";
const SAYS_CLOSED =
  /\b(pool|client|connection|database|datasource|session)\b.*\b(closed?|end(ed)?|terminat|destroy|dispos|shut)|\b(after|closed)\b.*\b(pool|client)\b/i;

const causes = {
  "closed-early": {
    cause:
      "A pool or client is closed when the signal comes, or alongside the drain, while requests still need it. A cancelled request context looks the same.",
    fix: "Close in order: stop accepting, wait for the last request, and only then close pools and clients.",
  },
};
type Cause = keyof typeof causes;

function logsClosedPool({ timeline, signal }: Stop): boolean {
  return eventsOf(timeline, "log").some(
    ({ at, text }) => at > signal.at && /err|fail|cannot|exception/i.test(text) && SAYS_CLOSED.test(text),
  );
}

/** A slow request that fails when it would have finished met a closed pool. One that fails at the signal may have been cancelled. */
function accountsForInFlight(evidence: Evidence): boolean {
  const stop = stopIn(evidence, drain);
  if (!stop) return false;
  const failedLate = acceptedWork(stop).some((work) => {
    const usual = usualFor(evidence, work);
    return (work.status ?? 0) >= 500 && work.endedAt > stop.deliveredAt + DISTINCT_MS && usual?.status !== work.status;
  });
  return failedLate || [stop, stopIn(evidence, pausedDependencies)].some((each) => each && logsClosedPool(each));
}

function explainNothingHeld(evidence: Evidence): Verdict<never> {
  const { hints, dependencies } = evidence.settings;
  const names = listOf(dependencies, "or");
  if (!hints.uses) return notFound("dependency order", `No route was seen to use ${names}. ${ADD_USES}`);
  const timeline = timelineOf(evidence, pausedDependencies);
  const usual = timeline && exchangesOf(timeline, "usual-dependent").at(-1);
  if (!usual) return notRecorded;
  const hint = `--uses ${usual.path}`;
  if (usual.outcome !== "complete") return inconclusive(`${hint} gets no whole response even without a signal.`);
  if ((usual.status ?? 0) >= 300)
    return inconclusive(`${hint} answers ${usual.status}. Check the path, the method and --header.`);
  return inconclusive(
    `${hint} does not wait for ${names} when paused. Name a route that does, with no cache in between.`,
  );
}

function describeLoss(evidence: Evidence, stop: Stop, work: Exchange): string {
  const when = sinceSignal(stop, work.endedAt);
  return work.outcome === "complete"
    ? `got ${work.status === usualFor(evidence, work)?.status ? `${work.bytes} bytes in place of its usual ${usualFor(evidence, work)?.bytes}` : work.status} ${when}`
    : `got no whole answer, and was cut off ${when}`;
}

function judgeHeld(evidence: Evidence, stop: Stop): Verdict<Cause> {
  const { all, harmed } = heldByPause(evidence, stop);
  const [first] = all;
  const [lost] = harmed;
  const names = listOf(evidence.settings.dependencies);
  if (!first)
    return firstEvent(stop.timeline, "scene-set")
      ? inconclusive("No request could be held until its lame-duck delay ended. Name a quicker route with --uses.")
      : explainNothingHeld(evidence);
  const resumed = eventsOf(stop.timeline, "resumed").find(({ at }) => at > stop.signal.at);
  if (!lost) {
    if (!resumed || all.every(({ endedAt }) => endedAt < resumed.at - DISTINCT_MS / 2))
      return inconclusive(`${nameOf(first)} answers without waiting for ${names}. ${ADD_USES}`);
    return pass(
      `${all.length} of ${nameOf(first)} waited for ${names} into the drain, and got the usual ${first.status}.`,
    );
  }
  const harmsAnyway = pauseAloneHarms(evidence);
  if (harmsAnyway === undefined) return notRecorded;
  if (harmsAnyway)
    return inconclusive(
      `${nameOf(lost)} fails even without a signal when its dependency pauses for ${formatDuration(durationOf(lost))}. Name a more patient route with --uses.`,
    );
  const summary = `${harmed.length} of ${all.length} requests that were waiting for ${names} failed: ${nameOf(lost)} ${describeLoss(evidence, stop, lost)}.`;
  const paused = firstEvent(stop.timeline, "paused");
  return fail("closed-early", summary, [...proofOf(stop, lost), ...[paused, resumed].flatMap((event) => event ?? [])]);
}

export const cleanupOrder: Rule<Cause> = {
  id: "cleanup/order",
  requirement: "Its dependencies stay usable until the last request is answered.",
  method:
    "gskit pauses the dependencies, sends up to 24 requests to the --uses route (or else to --slow or /), sends the signal, and resumes them once the listener has closed. If a request fails, it repeats the pause with no signal, to rule out an ordinary timeout.",
  causes,
  // http/in-flight blocks it only for some causes, so that is decided below.
  blockedBy: ["signal/forwarded"],
  scenarios: (settings) => (canPause(settings) ? [...inFlight.scenarios(settings), pausedDependencies] : []),

  followUp(evidence) {
    const stop = stopIn(evidence, pausedDependencies);
    const { status, cause } = inFlight.judge(evidence);
    return !stop || (status === "fail" && cause !== "cancelled") ? [] : explainPausedHarm(evidence, stop);
  },

  judge(evidence) {
    if (!canPause(evidence.settings))
      return notFound("dependencies", "It has no dependencies. Start some with --compose, or list them in gskit.yaml.");
    const { status, cause } = inFlight.judge(evidence);
    if (status === "fail" && !(cause === "cancelled" && accountsForInFlight(evidence))) return blocked(inFlight.id);
    const stop = stopIn(evidence, pausedDependencies);
    const verdict = stop ? judgeHeld(evidence, stop) : explainNothingHeld(evidence);
    if (status !== "fail") return verdict;
    return verdict.status === "fail" ? { ...verdict, explains: inFlight.id } : blocked(inFlight.id);
  },
};
