import { isWeak } from "../model/events.ts";
import { durationOf, type Exchange, exchangesOf, nameOf, openAtSignal } from "../model/exchanges.ts";
import {
  blocked,
  type Evidence,
  fail,
  inconclusive,
  notRecorded,
  pass,
  type Rule,
  stopIn,
  type Verdict,
} from "../model/rule.ts";
import type { Settings } from "../model/settings.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise, formatDuration } from "../model/words.ts";
import { endWithoutSignal, stuckControl } from "../traffic/control.ts";
import { lingerOf } from "../traffic/linger.ts";
import { lastServedAt, servedUntil } from "../traffic/probes.ts";
import { drain, stuck } from "../traffic/scenarios.ts";
import { acceptedWork, finalDrain, lostWork, stuckRequest } from "../traffic/work.ts";

const EARLY_TOLERANCE_MS = 250;
const LATE_TOLERANCE_MS = 1000;
/** A weak hold that is dropped sooner was swept as an idle connection, not waited for. */
const WAITED_MS = 1500;
/** A deadline below this is more often a supervisor's default than a choice. */
const SHORT_ALLOWANCE_MS = 2500;
const ADD_HANG = "Add --hang PATH, a route that never answers.";

const causes = {
  "no-deadline": {
    cause:
      "The drain, or something awaited after it such as a WaitGroup, has no time limit, or one that is not shorter than the grace period. One stuck request then costs the cleanup and a clean exit.",
    fix: "Bound the whole shutdown with a timeout a second or two below the grace period. When it fires, close what is left and exit.",
  },
  "unbounded-wait": {
    cause:
      "The timeout does not cover the whole shutdown. Either it is not in force, or something such as a WaitGroup is awaited after it with no limit.",
    fix: "Race every wait against the same deadline, and exit when it passes.",
  },
  "equals-grace": {
    cause: "The timeout equals the grace period, so SIGKILL always comes first.",
    fix: "Set the timeout a second or two below the grace period, or lengthen the grace period.",
  },
  "too-early": {
    cause: "A shorter timer ends the drain first, or stuck requests are cancelled when the signal comes.",
    fix: "Check that the server reads the timeout that you set, in the unit that you meant, and that any supervisor allows as long.",
  },
  "too-late": {
    cause:
      "The timeout is not the one in force, or it does not end the process: the exit waits for something else afterwards.",
    fix: "When the timeout fires, close the remaining connections and exit, whatever else is pending.",
  },
};
type Cause = keyof typeof causes;

/** Servers count their timeout from the signal, or from the end of a lame-duck delay. */
function brokenPromise(stop: Stop, { shutdownTimeoutMs }: Settings): "too-early" | "too-late" | undefined {
  if (shutdownTimeoutMs === undefined) return undefined;
  const startsBy = servedUntil(stop, stuckRequest(stop)?.endedAt)
    ? stop.deliveredAt
    : Math.max(stop.deliveredAt, lastServedAt(stop));
  if (stop.tookMs < shutdownTimeoutMs - EARLY_TOLERANCE_MS) return "too-early";
  return stop.endedAt - startsBy > shutdownTimeoutMs + LATE_TOLERANCE_MS ? "too-late" : undefined;
}

/** Whether the same weak hold was lost even in the start where gskit finished it. */
function isDroppedAnyway(evidence: Evidence, { hold }: Exchange): boolean {
  const other = finalDrain(evidence);
  const same = other ? acceptedWork(other).filter((work) => work.hold === hold) : [];
  return same.some(({ outcome }) => outcome !== "complete");
}

function wasWaitedFor(stop: Stop, request: Exchange, { shutdownTimeoutMs = Infinity }: Settings): boolean {
  const waitedMs = request.endedAt - (servedUntil(stop, request.endedAt) ? stop.signal.at : lastServedAt(stop));
  return waitedMs >= Math.min(WAITED_MS, shutdownTimeoutMs - EARLY_TOLERANCE_MS);
}

function judgeKilled(evidence: Evidence, stop: Stop, request: Exchange): Verdict<Cause> {
  const other = finalDrain(evidence);
  const neverExits = other?.killed && !lostWork(other) && !lingerOf(other).listening;
  if (neverExits && request.endedAt < stop.endedAt) return blocked("exit/prompt");
  const summary = `With ${nameOf(request)} open, it was still running ${formatDuration(evidence.settings.graceMs)} after ${stop.signal.signal}, so SIGKILL was needed.`;
  const { shutdownTimeoutMs, graceMs } = evidence.settings;
  const cause =
    shutdownTimeoutMs === undefined ? "no-deadline" : shutdownTimeoutMs < graceMs ? "unbounded-wait" : "equals-grace";
  return fail(cause, summary, proofOf(stop, request));
}

function judgeStuck(evidence: Evidence, stop: Stop, request: Exchange): Verdict<Cause> {
  if (stop.killed) return judgeKilled(evidence, stop, request);
  if (!stop.exit) return notRecorded;
  const name = nameOf(request);
  const unstuck = endWithoutSignal(evidence, request.hold);
  if (unstuck) {
    const ends = `${capitalise(name)} ends after ${formatDuration(durationOf(unstuck))} even without a signal`;
    return inconclusive(`${ends}, so nothing was stuck. ${ADD_HANG}`);
  }

  const exited = `It exited by itself ${sinceSignal(stop, stop.endedAt)}`;
  const broken = brokenPromise(stop, evidence.settings);
  if (broken) {
    const promised = formatDuration(evidence.settings.shutdownTimeoutMs ?? 0);
    return fail(broken, `${exited} with ${name} stuck, but --shutdown-timeout is ${promised}.`, proofOf(stop, request));
  }
  const allowedMs = request.endedAt - stop.signal.at;
  const isSurprising = allowedMs < SHORT_ALLOWANCE_MS && evidence.settings.shutdownTimeoutMs === undefined;
  return {
    ...pass(`${exited}. A stuck request (${name}) was allowed ${formatDuration(allowedMs)}.`),
    // Some timeouts free only a handler that is waiting for its client.
    ...(request.hold !== "hang" && { untested: "handlers that hang (add --hang)" }),
    ...(isSurprising && { untested: `requests that need over ${formatDuration(allowedMs)}, which it cuts` }),
  };
}

/** A weak hold earns no failure: nginx over TLS has a deadline for requests, and waits for half a head for ever. */
function judgeWeak(evidence: Evidence, stop: Stop, request: Exchange): Verdict<Cause> {
  const verdict = judgeStuck(evidence, stop, request);
  const earnsPass = verdict.status === "pass" && wasWaitedFor(stop, request, evidence.settings);
  if (!isDroppedAnyway(evidence, request) && (verdict.status === "skip" || earnsPass)) return verdict;
  const what = stop.killed
    ? "kept it running until SIGKILL"
    : `was dropped after ${formatDuration(request.endedAt - stop.signal.at)}`;
  return inconclusive(`Only ${nameOf(request)} could be held. It ${what}, which a real request might not. ${ADD_HANG}`);
}

function hangHintProblem(evidence: Evidence, stop: Stop): string | undefined {
  const { hang: hint } = evidence.settings.hints;
  // The hinted route comes before any stream that gskit adds.
  const hinted = hint && exchangesOf(stop.timeline, "stuck").find(({ hold }) => hold === "hang");
  if (!hinted) return undefined;
  const hang = hinted.endedAt <= stop.signal.at ? hinted : endWithoutSignal(evidence, "hang");
  if (hang?.path !== hinted.path) return undefined;
  const how = hang.status === undefined ? "closes the connection" : `answers ${hang.status}`;
  return `--hang ${hang.path} does not hang: it ${how} after ${formatDuration(durationOf(hang))}.`;
}

export const deadline: Rule<Cause> = {
  id: "exit/deadline",
  requirement:
    "With a request stuck, the server exits by itself inside the grace period. With --shutdown-timeout, it exits neither before that time nor over 1 s after it.",
  method:
    "gskit opens a request that never finishes: to the --hang route, or else one that it never finishes sending. The timeout may count from the signal or from the end of a lame-duck delay. If the request ends early, it is tried again with no signal, to rule out an ordinary read timeout.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  scenarios: () => [drain, stuck],

  followUp(evidence) {
    const stop = stopIn(evidence, stuck);
    const request = stop && stuckRequest(stop);
    if (!stop?.exit || !request) return [];
    const answered = exchangesOf(stop.timeline, "stuck").filter(
      (each) =>
        (each === request || each.hold === "hang") &&
        each.endedAt > stop.signal.at &&
        each.outcome === "complete" &&
        (each.status ?? 0) < 500,
    );
    const endedEarly = !isWeak(request.hold) && brokenPromise(stop, evidence.settings) === "too-early";
    const [older, younger] = openAtSignal(stop.timeline, "stuck").filter(({ hold }) => hold === "half-body");
    const endedInTurn = older && younger && younger.endedAt - older.endedAt > (younger.beganAt - older.beganAt) / 2;
    const doubtful = endedEarly || endedInTurn ? [request] : answered;
    return doubtful.length > 0 ? [stuckControl(Math.max(...doubtful.map(durationOf)))] : [];
  },

  judge(evidence) {
    const stop = stopIn(evidence, stuck);
    if (!stop) return notRecorded;
    const request = stuckRequest(stop);
    const verdict = request
      ? (isWeak(request.hold) ? judgeWeak : judgeStuck)(evidence, stop, request)
      : inconclusive(`No request could be kept stuck. ${ADD_HANG}`);
    const problem = hangHintProblem(evidence, stop);
    return problem && verdict.status !== "fail" ? inconclusive(problem) : verdict;
  },
};
