import { type Exchange, exchangesOf, isOpenAt, outlineOf } from "../model/exchanges.ts";
import {
  fail,
  inconclusive,
  notFound,
  notRecorded,
  pass,
  type Rule,
  stopIn,
  type Verdict,
  warn,
} from "../model/rule.ts";
import type { Settings } from "../model/settings.ts";
import type { Stop } from "../model/stop.ts";
import { count, formatDuration } from "../model/words.ts";
import { UPGRADED } from "./client.ts";
import { openSockets } from "./scenario.ts";

/** What `ws` reports for a Close frame that carries no code. */
const NO_CODE = 1005;
const POLITE_CODES = [1000, 1001, 1012, 1013, NO_CODE];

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
  "odd-code": {
    cause: "Clients may take this code for an error, and not reconnect.",
    fix: "Close with 1001 (going away) or 1012 (restarting).",
  },
};
type Verdicts = Verdict<keyof typeof causes>;

function explainAbsence(stop: Stop, { hints }: Settings): Verdicts {
  const tried = exchangesOf(stop.timeline, "websocket-search");
  const dropped = tried.find(({ status }) => status === UPGRADED);
  const closes = dropped && `${dropped.path} upgrades, but closes the socket before the signal. It may want a login.`;
  if (!hints.ws)
    return notFound("WebSocket", closes ?? "No WebSocket was found on the usual paths. Name one with --ws PATH.");
  const status = tried.find((attempt) => attempt.status !== undefined)?.status;
  return inconclusive(
    `--ws ${closes ?? `${tried[0]?.path} does not upgrade: it ${status ? `answers ${status}` : "gives no answer"}.`}`,
  );
}

function judgeMissing(stop: Stop, missing: readonly Exchange[], first: Exchange, all: number): Verdicts {
  const share = `${missing.length} of ${count(all, "WebSocket")} on ${first.path} got no Close frame`;
  const proof = [...outlineOf(first), ...stop.events];
  const heldMs = first.endedAt - stop.signal.at;
  if (stop.killed && first.endedAt >= stop.endedAt)
    return fail("never-closed", `${share}, and stayed open until SIGKILL.`, proof);
  const cause = missing.length < all ? "not-awaited" : "dropped";
  return fail(cause, `${share}. They were dropped ${formatDuration(heldMs)} after ${stop.signal.signal}.`, proof);
}

export const closeFrame: Rule<keyof typeof causes> = {
  id: "websocket/close-frame",
  requirement: "Every open WebSocket gets a Close frame, with 1000, 1001, 1012, 1013 or no code.",
  method:
    "gskit opens dozens of sockets on the --ws route, or on the first usual path that upgrades, and holds no request, which would buy the frames time to get out. Another close code is a warning.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  scenarios: () => [openSockets],

  judge(evidence) {
    const stop = stopIn(evidence, openSockets);
    if (!stop) return notRecorded;
    const sockets = exchangesOf(stop.timeline, "websocket", "websocket-search").filter(
      (socket) => socket.status === UPGRADED && isOpenAt(socket, stop.signal.at),
    );
    const [sample] = sockets;
    if (!sample) return explainAbsence(stop, evidence.settings);

    const missing = sockets.filter(({ goodbye }) => !goodbye);
    if (missing[0]) return judgeMissing(stop, missing, missing[0], sockets.length);
    const odd = sockets.find(({ goodbye }) => !POLITE_CODES.includes(goodbye?.code ?? NO_CODE));
    if (odd)
      return warn("odd-code", `WebSockets on ${odd.path} were closed with code ${odd.goodbye?.code}.`, [
        ...odd.events,
        ...stop.events,
      ]);
    const code = sample.goodbye?.code ?? NO_CODE;
    return pass(
      `All ${count(sockets.length, "socket")} on ${sample.path} got a Close frame, with ${code === NO_CODE ? "no code" : code}.`,
    );
  },
};
