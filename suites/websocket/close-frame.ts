import { durationOf, type Exchange, exchangesOf, lastEnd, openAtSignal } from "../model/exchanges.ts";
import {
  allStops,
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
  warn,
} from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { count, formatDuration } from "../model/words.ts";
import { missedTheDelay, replayLate } from "../traffic/late.ts";
import { judgeHolder } from "../traffic/occupancy.ts";
import { lastServedAt, servedUntil } from "../traffic/probes.ts";
import { drain, stuck } from "../traffic/scenarios.ts";
import { DISTINCT_MS, finalDrain } from "../traffic/work.ts";
import { UPGRADED } from "./client.ts";
import { FLOODED } from "./flood.ts";
import { CONTROL_ID, manySockets, openSockets, SETTLE_MS, socketControl } from "./scenario.ts";

/** What `ws` reports for a Close frame that carries no code. */
const NO_CODE = 1005;
/** Allows for the time that an engine takes to report an exit. */
const LEFT_AT_ONCE_MS = 600;
/** Sockets that last this far into the drain were waited for, not forgotten. */
const WAITED_MS = 1800;
export const POLITE_CODES = [1000, 1001, 1012, 1013, NO_CODE];

const causes = {
  dropped: {
    cause:
      "The HTTP server's shutdown does not cover upgraded connections. They are destroyed or die with the process, or their Close frames are sent from a task that nobody waits for.",
    fix: "Keep a set of open sockets, send each a Close frame with 1001 when the drain begins, and wait for them to close before exiting.",
  },
  "not-awaited": {
    cause:
      "Close frames are sent, but the process exits before all of them are out (RegisterOnShutdown in Go does not wait).",
    fix: "Wait for every socket to close, with a limit, before exiting.",
  },
  "never-closed": {
    cause: "Nothing closes the sockets, and the drain waits for them.",
    fix: "Keep a set of open sockets, and send each a Close frame with 1001 when the drain begins.",
  },
  "waits-for-peer": {
    cause: "The exit waits for each peer to answer its Close frame, and a peer that has lost its network never does.",
    fix: "Give peers a second to answer, and then destroy their sockets.",
  },
  "odd-code": {
    cause: "Clients may take this code for an error, and not reconnect.",
    fix: "Close with 1001 (going away) or 1012 (restarting).",
  },
};
type Verdicts = Verdict<keyof typeof causes>;

function explainAbsence(stop: Stop, { hints }: Settings): Verdicts {
  const tried = exchangesOf(stop.timeline, "websocket-search");
  const dropped = tried.find(({ status }) => status === UPGRADED);
  const closes =
    dropped &&
    `${dropped.path} upgrades, but closes the socket before the signal. It may want a login: see --ws-message and --ws-protocol.`;
  if (!hints.ws)
    return notFound("WebSocket", closes ?? "No WebSocket was found on the usual paths. Name one with --ws PATH.");
  const status = tried.find((attempt) => attempt.status !== undefined)?.status;
  return inconclusive(
    `--ws ${closes ?? `${tried[0]?.path} does not upgrade: it ${status ? `answers ${status}` : "gives no answer"}. For Socket.IO, add ?EIO=4&transport=websocket.`}`,
  );
}

function judgeMissing(evidence: Evidence, stop: Stop, sockets: readonly Exchange[]): Verdicts | undefined {
  const missing = sockets.filter(({ goodbye }) => !goodbye);
  const [first] = missing;
  if (!first) return undefined;
  // A lame-duck delay that outlasts the grace period never gets as far as the sockets.
  const drained = finalDrain(evidence);
  if (
    stop.killed &&
    drained?.killed &&
    servedUntil(drained) &&
    allStops(evidence).every(({ killed, signalledOnce }) => killed || !signalledOnce)
  )
    return blocked("exit/deadline");

  const fate =
    stop.killed && first.endedAt >= stop.endedAt
      ? "stayed open until SIGKILL"
      : `were dropped ${sinceSignal(stop, first.endedAt)}`;
  const summary = `${missing.length} of ${count(sockets.length, "WebSocket")} on ${first.path} got no Close frame, and ${fate}.`;
  const lameDuckMs = drained ? lastServedAt(drained) - drained.signal.at : 0;
  const wereWaitedFor = first.endedAt - stop.deliveredAt > lameDuckMs + WAITED_MS;
  const cause = missing.length < sockets.length ? "not-awaited" : wereWaitedFor ? "never-closed" : "dropped";
  return fail(cause, summary, proofOf(stop, first));
}

function isPolite({ goodbye }: Exchange): boolean {
  return goodbye !== undefined && POLITE_CODES.includes(goodbye.code ?? NO_CODE);
}

function closedWithoutSignal(evidence: Evidence): Exchange | undefined {
  const control = timelineOf(evidence, { id: CONTROL_ID });
  const first =
    control && exchangesOf(control).find((socket) => socket.status === UPGRADED && durationOf(socket) > SETTLE_MS);
  return first?.outcome === "abandoned" ? undefined : first;
}

function heldByMutePeer(stop: Stop | undefined): Exchange | undefined {
  return stop?.killed ? openAtSignal(stop.timeline, "websocket-mute")[0] : undefined;
}

function judgeSockets(evidence: Evidence, stop: Stop, sockets: readonly Exchange[], sample: Exchange): Verdicts {
  const timedOut = closedWithoutSignal(evidence);
  if (timedOut) {
    return inconclusive(
      `Sockets on ${sample.path} close after ${formatDuration(durationOf(timedOut))} even without a signal. They may need --ws-message.`,
    );
  }
  const ofMissing = judgeMissing(evidence, stop, sockets);
  if (ofMissing) return ofMissing;
  const mute = heldByMutePeer(stop);
  // A server that never gives up on anything is reported by the rules about the exit.
  if (mute && stopIn(evidence, stuck)?.killed === false && finalDrain(evidence)?.killed === false) {
    return judgeHolder(stop, mute, "waits-for-peer");
  }
  const odd = sockets.find((socket) => !isPolite(socket));
  if (odd)
    return warn("odd-code", `WebSockets on ${odd.path} were closed with code ${odd.goodbye?.code}.`, [
      ...odd.events,
      ...stop.events,
    ]);
  const code = sample.goodbye?.code ?? NO_CODE;
  const aside = mute ? " A peer that never answers holds it until SIGKILL, like any stuck request." : "";
  return pass(
    `All ${count(sockets.length, "socket")} on ${sample.path} got a Close frame, with ${code === NO_CODE ? "no code" : code}.${aside}`,
  );
}

function resolveDoubts(evidence: Evidence, stop: Stop): Scenario[] {
  const late = replayLate(evidence, [openSockets], closeFrame.judge(evidence).status);
  if (late.length > 0) return late;
  if (heldByMutePeer(stop)) return [stuck, drain];

  const sockets = openAtSignal(stop.timeline, "websocket");
  const unexplained = sockets.find(
    (socket) =>
      !isPolite(socket) && socket.endedAt > stop.deliveredAt + 20 && socket.endedAt < stop.endedAt - DISTINCT_MS,
  );
  if (unexplained) return [socketControl(durationOf(unexplained))];
  // It did not wait for the mute peer, so it may not have waited for the frames either.
  const leftAtOnce = stop.endedAt - lastEnd(sockets, 0) < LEFT_AT_ONCE_MS;
  const isFirstTry = stop.timeline.scenarios.includes(openSockets.id);
  return isFirstTry && sockets.length > 0 && leftAtOnce && sockets.every(({ goodbye }) => goodbye) ? [manySockets] : [];
}

export const closeFrame: Rule<keyof typeof causes> = {
  id: "websocket/close-frame",
  requirement: "Every open WebSocket gets a Close frame, with 1000, 1001, 1012, 1013 or no code.",
  method:
    "gskit opens dozens of sockets on the --ws route, or on the first usual path that upgrades, and holds no request, which would buy the frames time to get out. One more peer never answers its frame, and must not cost a SIGKILL. Another close code is a warning.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  scenarios: () => [openSockets],
  followUp(evidence) {
    const stop = stopIn(evidence, openSockets);
    return stop && !stop.timeline.scenarios.includes(manySockets.id) ? resolveDoubts(evidence, stop) : [];
  },

  judge(evidence) {
    const stop = stopIn(evidence, openSockets);
    if (!stop) return notRecorded;
    const flooded = exchangesOf(stop.timeline, "websocket", "websocket-search").find(({ events }) =>
      events.some((event) => event.type === "end" && event.text === FLOODED),
    );
    if (flooded) return inconclusive(`${flooded.path} sends ${FLOODED}. Name a quieter route with --ws.`);

    const sockets = openAtSignal(stop.timeline, "websocket", "websocket-search").filter(
      ({ status }) => status === UPGRADED,
    );
    const [sample] = sockets;
    if (!sample) return missedTheDelay(evidence, [openSockets]) ?? explainAbsence(stop, evidence.settings);

    return {
      ...judgeSockets(evidence, stop, sockets, sample),
      found: `WebSocket on ${sample.path.replace(/\?.*/, "")}`,
    };
  },
};
