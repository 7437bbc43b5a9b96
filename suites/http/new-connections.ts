import { durationOf, exchangesOf, isOpenAt, lastEnd } from "../model/exchanges.ts";
import { type Evidence, fail, inconclusive, pass, type Rule, stopIn, type Verdict } from "../model/rule.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { count, formatDuration } from "../model/words.ts";
import { quickestExitMs } from "../traffic/occupancy.ts";
import { DEATH_GUARD_MS, lastingFrom, type Probe, probesOf, STALL_MS } from "../traffic/probes.ts";
import { drain, stuck } from "../traffic/scenarios.ts";
import { DISTINCT_MS } from "../traffic/work.ts";

const causes = {
  "keeps-serving": {
    cause:
      "The server waits for its requests but never closes its listener, so steady traffic keeps the drain from ending.",
    fix: "Close the listener when the drain begins, or answer new requests with 503 and `Connection: close`.",
  },
  stalled: {
    cause:
      "The listening socket is still open, often in a parent process or a busy worker, but nobody accepts from it. The kernel completes each handshake and the client waits in vain.",
    fix: "Close the listening socket in every process that holds it, or serve what is queued. Failing that, take the server out of rotation before the signal.",
  },
  errors: {
    cause:
      "The server still takes requests after something that they need has stopped, such as the application behind a proxy.",
    fix: "Stop the front first, or turn new requests away with 503.",
  },
};
type Verdicts = Verdict<keyof typeof causes>;

interface Drain {
  readonly stop: Stop;
  readonly probes: readonly Probe[];
}

/** Only what happened while a request was still open counts: a dead server refuses everything. */
function drainIn(stop: Stop): Drain {
  const held = exchangesOf(stop.timeline, "work", "stuck").filter(
    (work) => work.beganAt > stop.signal.at || isOpenAt(work, stop.signal.at),
  );
  return { stop, probes: probesOf(stop, lastEnd(held, stop.signal.at) - DEATH_GUARD_MS) };
}

function judgeStalls(_evidence: Evidence, { stop, probes }: Drain): Verdicts | undefined {
  const [first, ...more] = probes.filter(({ fate }) => fate === "stalled");
  if (!first || more.length === 0) return undefined;
  const waited = formatDuration(first.endedAt - first.beganAt);
  const summary = `${count(more.length + 1, "new connection")} were accepted during the drain and never answered. The first waited ${waited}.`;
  return fail("stalled", summary, [...first.events, ...stop.events]);
}

function judgeRefusals(_evidence: Evidence, { stop, probes }: Drain): Verdicts | undefined {
  // A guard on each route turns real requests away, and leaves gskit's unknown path alone.
  const lateWork = exchangesOf(stop.timeline, "work").filter(({ beganAt }) => beganAt > stop.signal.at);
  const guarded =
    lateWork.at(-1)?.status === 503
      ? lateWork.find((work) => work.status === 503 && durationOf(work) < STALL_MS)
      : undefined;
  const first = lastingFrom(probes, "closed", "unavailable", "stalled") ?? guarded;
  if (!first) return undefined;
  const ways = [first, ...probes.filter(({ beganAt }) => beganAt > first.beganAt && first !== guarded)].map(
    ({ status }) => (status === 503 ? "got 503" : "were refused"),
  );
  const how = [...new Set(ways)].join(" or ");
  return pass(`New connections ${how} from ${sinceSignal(stop, first.beganAt)}.`);
}

/** With no real route to try, a 503 from `/` may be that guard, or only a readiness check. */
function judgeRootOnly({ settings }: Evidence, { stop, probes }: Drain): Verdicts | undefined {
  if (settings.readyPath || settings.hints.slow) return undefined;
  const root = probesOf(stop, probes.at(-1)?.endedAt ?? 0, "readiness");
  return (
    lastingFrom(root, "unavailable") &&
    inconclusive("While it drained, / answered 503 but other paths were served. Add --slow PATH to try a real route.")
  );
}

function judgeServing(evidence: Evidence, { stop, probes }: Drain): Verdicts | undefined {
  const last = probes.at(-1);
  // Serving to the end is a lame-duck delay, unless it was our request that kept the server there.
  const quickest = quickestExitMs(evidence);
  const servedForMs = last ? last.beganAt - stop.signal.at : 0;
  if (!last || (!stop.killed && last.beganAt - stop.deliveredAt < quickest + DISTINCT_MS)) return undefined;
  const proof = proofOf(stop, last);
  const when = `${formatDuration(servedForMs)} after ${stop.signal.signal}`;
  if (last.fate === "error")
    return fail("errors", `New requests got ${last.status}, not a refusal, as late as ${when}.`, proof);
  return last.fate === "served"
    ? fail("keeps-serving", `New connections were served for the whole drain, as late as ${when}.`, proof)
    : undefined;
}

export const newConnections: Rule<keyof typeof causes> = {
  id: "http/new-connections",
  requirement:
    "While the server drains, new connections come to be refused, or get a prompt 503. None is accepted and left to stall.",
  method:
    "gskit opens a connection every 50 ms while a request holds the drain open. A lame-duck delay before the refusals is fine, and so is a stray reset as the listener closes.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  scenarios: () => [stuck, drain],

  judge(evidence) {
    const drains = [stuck, drain].flatMap((scenario) => stopIn(evidence, scenario) ?? []).map(drainIn);
    const checks = [judgeStalls, judgeRefusals, judgeRootOnly, judgeServing];
    return (
      checks.flatMap((check) => drains.map((each) => check(evidence, each))).find(Boolean) ??
      inconclusive("No drain lasted long enough to try a new connection. Add --slow PATH or --hang PATH.")
    );
  },
};
