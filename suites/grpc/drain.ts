import { connectionRule } from "../http/connection-rule.ts";
import { STREAM } from "../http2/scenario.ts";
import { isWeak, type Timeline } from "../model/events.ts";
import { type Exchange, exchangesOf, nameOf, openAtSignal } from "../model/exchanges.ts";
import {
  type Evidence,
  fail,
  inconclusive,
  notFound,
  notRecorded,
  pass,
  stopIn,
  timelineOf,
  type Verdict,
} from "../model/rule.ts";
import { alone } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise } from "../model/words.ts";
import { GRPC_OK } from "../traffic/grpc-status.ts";
import { holderAmong, isShared, judgeHolder, wasSheltered } from "../traffic/occupancy.ts";
import { usualFor } from "../traffic/usual.ts";
import { CALL, METHOD, openCalls, SEARCH, undisturbedCalls, WATCH } from "./scenario.ts";

const causes = {
  cut: {
    cause:
      "The server closes its connections without waiting for calls (Stop in place of GracefulStop), or exits before the graceful stop returns.",
    fix: "Stop gracefully and wait for it, with a timer that forces the stop inside the grace period.",
  },
  cancelled: {
    cause: "Handlers are cancelled when the signal comes.",
    fix: "Let unary calls finish, and cancel only the streams that would never end.",
  },
  endless: {
    cause: "A graceful stop waits for every call, and nothing tells streaming handlers to return.",
    fix: "When the drain begins, have each streaming handler return a status such as UNAVAILABLE.",
  },
};
type Verdicts = Verdict<keyof typeof causes>;

/** It had said nothing by the signal, and did not end well: a lost call, or a quiet stream that was ended. */
function isAmbiguous(call: Exchange): boolean {
  return call.purpose === METHOD && !call.isStream && call.goodbye?.code !== GRPC_OK;
}

function endsByItself(evidence: Evidence, call: Exchange): boolean {
  return usualFor(evidence, call)?.outcome === "complete";
}

function judgeCall(evidence: Evidence, stop: Stop, call: Exchange): Verdicts | undefined {
  if (call.outcome === "abandoned" || isWeak(call.hold)) return undefined;
  const when = sinceSignal(stop, call.endedAt);
  const proof = proofOf(stop, call);
  const name = capitalise(nameOf(call));
  if (!call.goodbye) return fail("cut", `${name} was cut off with no status, ${when}.`, proof);
  const lost =
    isAmbiguous(call) && endsByItself(evidence, call) && usualFor(evidence, call)?.goodbye?.code !== call.goodbye.code;
  return lost ? fail("cancelled", `${name} did not finish: it got ${call.goodbye.text}, ${when}.`, proof) : undefined;
}

function hintProblem(evidence: Evidence, timeline: Timeline): string | undefined {
  const open = openAtSignal(timeline, METHOD);
  const wrong = exchangesOf(timeline, METHOD).find((call) => !open.includes(call) && call.goodbye?.code !== GRPC_OK);
  if (wrong)
    return `--grpc ${wrong.path.slice(1)} ${wrong.goodbye ? `answers ${wrong.goodbye.text}` : "is not answered as gRPC"}. Check the name, --grpc-payload and --header.`;
  const tried = exchangesOf(timeline, SEARCH).length > 0;
  return evidence.settings.hints.grpc?.length && !tried
    ? "--grpc was given, but the server does not speak HTTP/2 on this port."
    : undefined;
}

function judgeCalls(evidence: Evidence, stop: Stop, calls: readonly Exchange[]): Verdicts {
  const streams = calls.filter(
    (call) => call.purpose !== CALL && call.goodbye?.code !== GRPC_OK && !endsByItself(evidence, call),
  );
  const overlong = holderAmong(
    evidence,
    stop,
    calls.filter((call) => isAmbiguous(call) && endsByItself(evidence, call)),
  );
  if (overlong)
    return inconclusive(
      `${capitalise(nameOf(overlong))} takes longer than the server's deadline allows. Name a quicker one.`,
    );
  const holder = holderAmong(evidence, stop, streams);
  const losses = calls
    .filter((call) => !holder || !streams.includes(call))
    .flatMap((call) => judgeCall(evidence, stop, call) ?? []);
  if (losses[0]) return losses[0];
  if (holder) return judgeHolder(stop, holder, "endless");
  const ended = calls.filter(({ goodbye, hold }) => goodbye && (!isWeak(hold) || goodbye.code === GRPC_OK));
  if (ended.length === 0)
    return inconclusive("No call could be held across the signal. Name a slow or streaming one with --grpc METHOD.");
  return pass(`${capitalise(ended.map((call) => `${nameOf(call)} ended with ${call.goodbye?.text}`).join(", "))}.`);
}

function judge(evidence: Evidence): Verdicts {
  const timeline = timelineOf(evidence, openCalls);
  if (!timeline) return notRecorded;
  const problem = hintProblem(evidence, timeline);
  const stop = stopIn(evidence, openCalls);
  const speaksGrpc = exchangesOf(timeline, SEARCH, METHOD).some(({ goodbye, isStream }) => goodbye || isStream);
  if (!stop || !speaksGrpc)
    return problem ? inconclusive(problem) : notFound("gRPC", "It does not speak gRPC on this port.");
  const verdict = judgeCalls(evidence, stop, openAtSignal(timeline, CALL, METHOD, WATCH));
  return { ...(problem && verdict.status !== "fail" ? inconclusive(problem) : verdict), found: "gRPC" };
}

export const grpcDrain = connectionRule({
  id: "grpc/drain",
  requirement: "gRPC calls under way finish, and streams end with a status.",
  method:
    "With no .proto file, gskit holds a reflection call or a health check, watches health as a client library would, and calls each --grpc method. It is a warning when a stream is held until the server's own deadline.",
  causes,
  scenarios: () => [openCalls],
  followUp(evidence) {
    const stop = stopIn(evidence, openCalls);
    const calls = stop ? openAtSignal(stop.timeline, CALL, METHOD, WATCH) : [];
    if (!stop || calls.length === 0) return [];
    const finite = calls.filter(({ goodbye }) => goodbye?.code === GRPC_OK);
    const doubtful = judge(evidence).status !== "pass" || wasSheltered(evidence, stop, finite, STREAM, CALL, METHOD);
    return [
      ...(isShared(stop) && doubtful ? [alone(openCalls)] : []),
      ...(calls.some(isAmbiguous) ? [undisturbedCalls] : []),
    ];
  },
  judge,
});
