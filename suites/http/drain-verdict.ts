import { isWeak } from "../model/events.ts";
import { type Exchange, lastEnd, nameOf } from "../model/exchanges.ts";
import { type Evidence, fail, inconclusive, pass, type Verdict, warn } from "../model/rule.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise, formatDuration } from "../model/words.ts";
import { type Harm, harmTo } from "../traffic/harm.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { holdMs } from "../traffic/turns.ts";
import { usualFor } from "../traffic/usual.ts";
import { acceptedWork, DISTINCT_MS, endedWhileServing } from "../traffic/work.ts";
import { type Cause, causeOfInstantCut } from "./in-flight-causes.ts";

const IDEMPOTENT = ["GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"];
const ADD_SLOW = "Add --slow PATH, a route that takes a second or two.";

export function describeHarm(evidence: Evidence, stop: Stop, work: Exchange, harm: Harm): Verdict<Cause> {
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

/** What one start did to the requests that were in flight. */
export function judgeDrain(evidence: Evidence, stop: Stop): Verdict<Cause> {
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
