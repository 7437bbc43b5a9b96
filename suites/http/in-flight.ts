import { isWeak } from "../model/events.ts";
import { durationOf, type Exchange, lastEnd, nameOf } from "../model/exchanges.ts";
import {
  type Evidence,
  fail,
  inconclusive,
  notRecorded,
  pass,
  type Rule,
  stopIn,
  type Verdict,
  warn,
} from "../model/rule.ts";
import { alone } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise, formatDuration } from "../model/words.ts";
import { stuckControl } from "../traffic/control.ts";
import { type Harm, harmTo } from "../traffic/harm.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { briefDrain, drain, stuck } from "../traffic/scenarios.ts";
import { holdMs } from "../traffic/turns.ts";
import { usualFor } from "../traffic/usual.ts";
import { acceptedWork, DISTINCT_MS, endedWhileServing, stuckRequest, timedWork } from "../traffic/work.ts";
import { type Cause, causeOfInstantCut, causes } from "./in-flight-causes.ts";
import { judgeShortTimer, shortTimerFollowUp } from "./short-timer.ts";
import { slowHintProblem, slowVariety, usualSlow } from "./slow-hint.ts";

const IDEMPOTENT = ["GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"];
const ADD_SLOW = "Add --slow PATH, a route that takes a second or two.";

function describeHarm(evidence: Evidence, stop: Stop, work: Exchange, harm: Harm): Verdict<Cause> {
  const name = capitalise(nameOf(work));
  const when = sinceSignal(stop, work.endedAt);
  const proof = proofOf(stop, work);
  const usual = usualFor(evidence, work);

  if (harm === "unanswered") return fail("unanswered", `${name} was still unanswered when SIGKILL came.`, proof);
  if (harm === "cut") {
    const instant = work.endedAt - lastServedAt(stop) < holdMs(evidence.settings) + DISTINCT_MS / 2;
    const slept = endedWhileServing(stop) && stop.tookMs > holdMs(evidence.settings) / 2;
    const cause = slept ? "fixed-sleep" : instant ? causeOfInstantCut(stop, evidence.settings) : "short-deadline";
    return fail(
      cause,
      `${name} was cut off ${when}${slept ? ", while the server was still taking new ones" : ""}.`,
      proof,
    );
  }
  const [got, expected] =
    work.status === usual?.status ? [`${work.bytes} bytes`, `${usual?.bytes}`] : [`${work.status}`, `${usual?.status}`];
  const summary = `${name} got ${got} in place of its usual ${expected}, ${when}.`;
  const answer = [...work.events, ...stop.events];
  if (harm === "changed") return fail("cancelled", summary, answer);
  return (IDEMPOTENT.includes(work.method) ? warn : fail)("unavailable", summary, answer);
}

function judgeDrain(evidence: Evidence, stop: Stop): Verdict<Cause> {
  const accepted = acceptedWork(stop);
  const harmed = accepted
    .map((work) => ({ work, harm: harmTo(evidence, stop, work) }))
    .filter(({ harm }) => harm !== "excused");
  const [first] = harmed;
  if (!first)
    return inconclusive(
      `No request could be held across the signal. ${evidence.settings.hints.slow ? "Try a slower --slow route." : ADD_SLOW}`,
    );

  const verdicts = harmed
    .filter(({ harm }) => harm !== "none")
    .map(({ work, harm }) => describeHarm(evidence, stop, work, harm));
  if (verdicts[0] && isWeak(first.work.hold)) {
    return inconclusive(`Only ${nameOf(first.work)} could be held, and the server may rightly drop that. ${ADD_SLOW}`);
  }
  if (verdicts[0]) return verdicts.find(({ status }) => status === "fail") ?? verdicts[0];

  const after = formatDuration(lastEnd(accepted, stop.signal.at) - stop.signal.at);
  const subject = harmed.length === 1 ? "got its" : `and ${harmed.length - 1} more got their`;
  return {
    ...pass(
      `${capitalise(nameOf(first.work))} ${subject} usual ${first.work.status}, ${after} after ${stop.signal.signal}.`,
    ),
    ...(first.work.hold !== "slow" && { untested: "handler cancellation (add --slow)" }),
  };
}

/** If it left sooner when given less to do, it was waiting for its work and not for a timer. */
function decidingDrain(evidence: Evidence, stop: Stop): Stop {
  const brief = stopIn(evidence, briefDrain);
  return brief && brief.tookMs < stop.tookMs - DISTINCT_MS ? brief : stop;
}

/** A request in a real handler that is dropped on the spot shows a server that does not drain. */
function judgeHang(evidence: Evidence): Verdict<Cause> | undefined {
  const stop = stopIn(evidence, stuck);
  const request = stop && stuckRequest(stop);
  if (!stop || request?.hold !== "hang" || request.outcome !== "cut") return undefined;
  return request.endedAt - stop.deliveredAt < holdMs(evidence.settings)
    ? describeHarm(evidence, stop, request, "cut")
    : undefined;
}

export const inFlight: Rule<Cause> = {
  id: "http/in-flight",
  requirement: "Requests begun before the signal, or during a lame-duck delay, get their whole, usual response.",
  method:
    "gskit keeps requests in flight until the server stops taking new ones: to the --slow route, or else a half-sent POST to an unused path, or else half a request head, which can earn a pass but never a failure. A complete 503 to an idempotent request is a warning.",
  causes,
  blockedBy: ["signal/forwarded"],
  scenarios: ({ hints }) => [drain, ...(hints.slow ? [usualSlow] : [])],

  followUp(evidence) {
    const stop = stopIn(evidence, drain);
    if (!stop || endedWhileServing(stop)) return stop ? [briefDrain] : [];
    const work = acceptedWork(stop);
    if (
      work.some(
        (each) => each.hold === "slow" && (each.status ?? 500) < 500 && harmTo(evidence, stop, each) === "changed",
      )
    )
      return [slowVariety];
    const cutLate = work.find(
      ({ hold, outcome, endedAt }) =>
        hold === "half-body" && outcome === "cut" && endedAt > stop.deliveredAt + DISTINCT_MS,
    );
    if (cutLate) return [stuckControl(durationOf(cutLate))];
    if (judgeDrain(evidence, stop).status === "fail") return [];
    // An upload that shared the start may have run into the deadline, and spoilt the exit with it.
    const spoilt = timedWork(stop).some(({ purpose, outcome }) => purpose !== "work" && outcome !== "complete");
    return spoilt ? [alone(drain)] : shortTimerFollowUp(evidence, stop);
  },

  judge(evidence) {
    const stop = stopIn(evidence, drain);
    if (!stop) return notRecorded;
    const verdict = judgeDrain(evidence, decidingDrain(evidence, stop));
    const problem = slowHintProblem(evidence);
    const failedAnyway = verdict.status === "fail" && acceptedWork(stop)[0]?.hold !== "slow";
    if (problem && !failedAnyway) return inconclusive(problem);
    if (verdict.status === "inconclusive") return judgeHang(evidence) ?? verdict;
    return (verdict.status === "pass" && judgeShortTimer(evidence)) || verdict;
  },
};
