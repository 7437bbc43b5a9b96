import { connectionRule } from "../http/connection-rule.ts";
import { isWeak } from "../model/events.ts";
import { type Exchange, nameOf, openAtSignal } from "../model/exchanges.ts";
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
  warn,
} from "../model/rule.ts";
import { alone } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise } from "../model/words.ts";
import { harmTo } from "../traffic/harm.ts";
import { holderAmong, isShared, judgeHolder, wasSheltered } from "../traffic/occupancy.ts";
import { BUSY_SESSION, IDLE_SESSION, openSessions, STREAM } from "./scenario.ts";

const causes = {
  untracked: {
    cause:
      "The shutdown does not know of HTTP/2 sessions. Node's `server.close` leaves them open, and Go's h2c handler hijacks them from `Shutdown`.",
    fix: "Keep a set of sessions and close each gracefully, which sends GOAWAY. In Go 1.24 and later, use Server.Protocols in place of h2c.",
  },
  "not-awaited": {
    cause: "GOAWAY is sent, but the process exits or the session is destroyed before its streams finish.",
    fix: "After GOAWAY, wait for each session to close by itself.",
  },
};
type Verdicts = Verdict<keyof typeof causes>;

function judgeStream(
  evidence: Evidence,
  stop: Stop,
  stream: Exchange,
  session: Exchange | undefined,
): Verdicts | undefined {
  const harm = harmTo(evidence, stop, stream);
  if (harm === "none") return undefined;
  if (harm === "excused" || (isWeak(stream.hold) && session?.goodbye)) {
    return inconclusive("GOAWAY aside, no stream could be held until it finished. Add --slow PATH.");
  }
  const fate = stream.outcome === "complete" ? `got ${stream.status}` : "was cut off";
  const when = sinceSignal(stop, stream.endedAt);
  const summary = `Over HTTP/2, ${nameOf(stream)} ${fate} ${when}, ${session?.goodbye ? "despite" : "with no"} GOAWAY.`;
  return fail(session?.goodbye ? "not-awaited" : "untracked", summary, proofOf(stop, stream));
}

function judgeSessions(evidence: Evidence, stop: Stop, sessions: readonly Exchange[]): Verdicts {
  const [stream] = openAtSignal(stop.timeline, STREAM);
  const busy = sessions.find(({ purpose }) => purpose === BUSY_SESSION);
  const ofStream = stream && judgeStream(evidence, stop, stream, busy);
  if (ofStream?.status === "fail") return ofStream;
  const holder = holderAmong(evidence, stop, sessions);
  if (holder) return judgeHolder(stop, holder, "untracked");
  const unwarned = sessions.find(({ goodbye }) => !goodbye);
  if (unwarned)
    return warn("untracked", `${capitalise(nameOf(unwarned))} was closed with no GOAWAY.`, proofOf(stop, unwarned));
  return (
    ofStream ??
    (stream
      ? pass(`Each session got GOAWAY, and ${nameOf(stream)} finished.`)
      : { ...pass("An idle session got GOAWAY."), untested: "HTTP/2 streams in flight (add --slow)" })
  );
}

function judge(evidence: Evidence): Verdicts {
  if (!timelineOf(evidence, openSessions)) return notRecorded;
  const stop = stopIn(evidence, openSessions);
  const sessions = stop ? openAtSignal(stop.timeline, IDLE_SESSION, BUSY_SESSION) : [];
  if (!stop || sessions.length === 0) return notFound("HTTP/2", "It does not speak HTTP/2 on this port.");
  return { ...judgeSessions(evidence, stop, sessions), found: "HTTP/2" };
}

export const goaway = connectionRule({
  id: "http2/goaway",
  requirement: "HTTP/2 sessions get GOAWAY, and every accepted stream finishes.",
  method:
    "gskit finds HTTP/2 by prior knowledge in clear text and by ALPN over TLS, and opens an idle session and a busy one. It is a warning when a session with no stream left is closed without GOAWAY.",
  causes,
  scenarios: () => [openSessions],
  followUp(evidence) {
    const stop = stopIn(evidence, openSessions);
    const { status } = judge(evidence);
    if (!stop || !isShared(stop) || status === "skip") return [];
    const doubtful = status !== "pass" || wasSheltered(evidence, stop, openAtSignal(stop.timeline, STREAM));
    return doubtful ? [alone(openSessions)] : [];
  },
  judge,
});
