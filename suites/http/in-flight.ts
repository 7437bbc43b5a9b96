import { eventsOf } from "../model/events.ts";
import { durationOf, nameOf } from "../model/exchanges.ts";
import { type Evidence, inconclusive, notRecorded, pass, type Rule, stopIn, type Verdict } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { alone } from "../model/scenario.ts";
import { type Stop, sinceSignal } from "../model/stop.ts";
import { stuckControl } from "../traffic/control.ts";
import { harmTo } from "../traffic/harm.ts";
import { canPause, explainPausedHarm, heldByPause, pauseAloneHarms, pausedDependencies } from "../traffic/paused.ts";
import { briefDrain, drain, stuck } from "../traffic/scenarios.ts";
import { holdMs } from "../traffic/turns.ts";
import { acceptedWork, DISTINCT_MS, endedWhileServing, stuckRequest, timedWork } from "../traffic/work.ts";
import { describeHarm, judgeDrain } from "./drain-verdict.ts";
import { type Cause, causes } from "./in-flight-causes.ts";
import { judgeShortTimer, shortTimerFollowUp } from "./short-timer.ts";
import { slowHintProblem, slowVariety, usualSlow } from "./slow-hint.ts";

/** If it left sooner when given less to do, it was waiting for its work and not for a timer. */
function decidingDrain(evidence: Evidence, stop: Stop): Stop {
  const brief = stopIn(evidence, briefDrain);
  return brief && brief.leastMs < stop.leastMs - DISTINCT_MS ? brief : stop;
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

/** Where nothing else could be held, requests that waited for a paused dependency show whether it drains. */
function judgePaused(evidence: Evidence): Verdict<Cause> | undefined {
  const stop = stopIn(evidence, pausedDependencies);
  if (!stop) return undefined;
  const { all, harmed } = heldByPause(evidence, stop);
  const [first] = all;
  if (!first) return undefined;
  const resumedAt = eventsOf(stop.timeline, "resumed").at(-1)?.at ?? Infinity;
  if (
    harmed.length === all.length &&
    all.every(({ endedAt }) => endedAt <= resumedAt) &&
    pauseAloneHarms(evidence) === false
  )
    return describeHarm(evidence, stop, first, first.outcome === "complete" ? "changed" : "cut");
  const answered = all.find((work) => !harmed.includes(work) && work.endedAt > stop.deliveredAt + DISTINCT_MS / 2);
  return (
    answered &&
    pass(
      `${nameOf(answered)}, held by a paused dependency, got its usual ${answered.status}, ${sinceSignal(stop, answered.endedAt)}.`,
    )
  );
}

function resolveDoubts(evidence: Evidence, stop: Stop): Scenario[] {
  if (endedWhileServing(stop)) return [briefDrain];
  const work = acceptedWork(stop);
  const changed = work.find((each) => each.hold === "slow" && harmTo(evidence, stop, each) === "changed");
  if (changed && (changed.status ?? 0) < 500) return [slowVariety];
  const cut = work.find(({ hold, outcome }) => hold === "half-body" && outcome === "cut");
  if (cut && cut.endedAt > stop.deliveredAt + DISTINCT_MS) return [stuckControl(durationOf(cut))];
  const { status } = judgeDrain(evidence, stop);
  if (status === "fail") return [];
  if (status === "inconclusive" && canPause(evidence.settings)) {
    const paused = stopIn(evidence, pausedDependencies);
    return paused ? explainPausedHarm(evidence, paused) : [pausedDependencies];
  }
  // An upload that shared the start may have run into the deadline, and spoilt the exit with it.
  const spoilt = timedWork(stop).some(({ purpose, outcome }) => purpose !== "work" && outcome !== "complete");
  return spoilt ? [alone(drain)] : shortTimerFollowUp(evidence, stop);
}

export const inFlight: Rule<Cause> = {
  id: "http/in-flight",
  requirement: "Requests begun before the signal, or during a lame-duck delay, get their whole, usual response.",
  method:
    "gskit keeps requests in flight until the server stops taking new ones: to the --slow route, or else a half-sent POST to an unused path, or else half a request head, which can earn a pass but never a failure, or else a route that waits for a paused dependency. A complete 503 to an idempotent request is a warning.",
  causes,
  blockedBy: ["signal/forwarded"],
  scenarios: ({ hints }) => [drain, ...(hints.slow ? [usualSlow] : [])],

  followUp(evidence) {
    const stop = stopIn(evidence, drain);
    return stop ? resolveDoubts(evidence, stop) : [];
  },

  judge(evidence) {
    const stop = stopIn(evidence, drain);
    if (!stop) return notRecorded;
    const verdict = judgeDrain(evidence, decidingDrain(evidence, stop));
    const problem = slowHintProblem(evidence);
    const failedAnyway = verdict.status === "fail" && acceptedWork(stop)[0]?.hold !== "slow";
    if (problem && !failedAnyway) return inconclusive(problem);
    if (verdict.status === "inconclusive") return judgeHang(evidence) ?? judgePaused(evidence) ?? verdict;
    return (verdict.status === "pass" && judgeShortTimer(evidence)) || verdict;
  },
};
