import { describeHarm } from "../http/drain-verdict.ts";
import { eventsOf, type Timeline } from "../model/events.ts";
import { type Exchange, exchangesOf, nameOf } from "../model/exchanges.ts";
import { fail, pass, type Verdict, warn } from "../model/rule.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise, count, formatDuration } from "../model/words.ts";
import { explainSilence } from "../signal/forwarded.ts";
import { reactionIn } from "../signal/reaction.ts";
import { judgeHolder } from "../traffic/occupancy.ts";
import { DEATH_GUARD_MS } from "../traffic/probes.ts";
import { POLITE_CODES } from "../websocket/close-frame.ts";
import type { Entry, Facts } from "./ledger.ts";
import { amountOf } from "./scene.ts";

type Verdicts = [string, Verdict][];

/** The rule and cause for each kind of connection that can keep a server from exiting, likeliest first. */
const HOLDERS: Readonly<Record<string, readonly [string, string]>> = {
  stuck: ["exit/deadline", "no-deadline"],
  websocket: ["websocket/close-frame", "never-closed"],
  sse: ["sse/end", "endless"],
  "h2-busy": ["http2/goaway", "untracked"],
  "half-head": ["http/slow-client", "half-head"],
  silent: ["http/slow-client", "silent"],
};

/** The rules that a run can break. */
export const CHAOS_RULES: readonly string[] = [
  ...new Set([
    "signal/forwarded",
    "http/in-flight",
    "http/new-connections",
    "signal/second",
    "exit/prompt",
    ...Object.values(HOLDERS).map(([id]) => id),
  ]),
];

const HELD: Verdict = pass("");

function judgeSilence(stop: Stop, { moment, afterMs }: Facts["plan"], settings: Facts["settings"]): Verdict {
  const verdict = explainSilence(stop, stop, settings);
  if (moment === "settled" || verdict.cause !== "no-handler") return verdict;
  const when = `${formatDuration(afterMs)} after ${moment === "ready" ? "its first answer" : "it was started"}`;
  return { ...verdict, cause: "late-handler", summary: `${verdict.summary} The signal came ${when}.` };
}

/** SIGKILL was needed. Once it is known what for, all that it cut is the same fault. */
function judgeKilled({ stop, plan, settings }: Facts, entries: readonly Entry[]): Verdicts {
  const open = exchangesOf(stop.timeline).filter(
    ({ connectedAt, endedAt }) => connectedAt !== undefined && endedAt >= stop.endedAt - DEATH_GUARD_MS,
  );
  const [holder] = Object.keys(HOLDERS).flatMap((purpose) => open.filter((each) => each.purpose === purpose));
  if (!reactionIn({ ...stop, timeline: withOneSignal(stop) })) {
    const waits = `It went on serving until SIGKILL, with ${holder && nameOf(holder)} open.`;
    return [
      holder
        ? ["http/new-connections", fail("keeps-serving", waits, proofOf(stop, holder))]
        : ["signal/forwarded", judgeSilence(stop, plan, settings)],
    ];
  }
  // A sliver of a core may be too little for an honest shutdown.
  if (amountOf(plan, "starved-cpu") > 0) return [];
  const [id, cause] = (holder && HOLDERS[holder.purpose]) ?? [];
  if (holder && id && cause) return [[id, judgeHolder(stop, holder, cause)]];
  if (entries.some(({ harm }) => harm === "unanswered")) return [];
  const summary = `It was still running ${formatDuration(settings.graceMs)} after ${stop.signal.signal}, so SIGKILL was needed.`;
  const isWaiting = amountOf(plan, "killed-dependency") > 0;
  return [
    [
      isWaiting ? "exit/deadline" : "exit/prompt",
      fail(isWaiting ? "no-deadline" : "never-exits", summary, stop.events),
    ],
  ];
}

/** A reaction to any signal of a burst is a reaction. */
function withOneSignal({ timeline, signal }: Stop): Timeline {
  return { ...timeline, events: timeline.events.filter((event) => event.type !== "signal" || event === signal) };
}

function judgeRequests({ stop, settings }: Facts, entries: readonly Entry[], usuals: Timeline): Verdicts {
  const evidence = { settings, timelines: [usuals] };
  const repeat = settings.secondSignal === "ignored" ? eventsOf(stop.timeline, "signal")[1] : undefined;
  const requests = entries.filter(({ exchange, harm }) => harm && !["websocket", "sse"].includes(exchange.purpose));
  const lost = requests.filter(({ fate }) => fate === "lost");
  return requests.flatMap(({ exchange, harm = "none" }): Verdicts => {
    const id = exchange.purpose === "on-session" && harm === "cut" ? "http2/goaway" : "http/in-flight";
    if (harm === "none")
      return [
        [id, HELD],
        ...(exchange.purpose === "on-session" ? [["http2/goaway", HELD] as Verdicts[number]] : []),
        ...(repeat ? [["signal/second", HELD] as Verdicts[number]] : []),
      ];
    const others = lost.length > 1 ? ` ${count(lost.length, "request")} were lost in that run.` : "";
    if (harm === "stalled") {
      const summary = `${capitalise(nameOf(exchange))} was neither served nor turned away, and waited ${formatDuration(exchange.endedAt - exchange.beganAt)}.${others}`;
      return [["http/new-connections", fail("stalled", summary, proofOf(stop, exchange))]];
    }
    const verdict = describeHarm(evidence, stop, exchange, harm);
    const told = { ...verdict, summary: verdict.summary + others };
    if (repeat && harm === "cut" && exchange.endedAt > repeat.at)
      return [["signal/second", { ...told, cause: "aborted" }]];
    return [[id, id === "http2/goaway" ? { ...told, cause: "not-awaited" } : told]];
  });
}

function judgeStream(stop: Stop, stream: Exchange, isLost: boolean): Verdicts[number] {
  const when = sinceSignal(stop, stream.endedAt);
  const proof = proofOf(stop, stream);
  if (stream.purpose === "sse")
    return ["sse/end", isLost ? warn("cut", `The stream on ${stream.path} was cut, not ended, ${when}.`, proof) : HELD];
  if (isLost)
    return [
      "websocket/close-frame",
      fail("dropped", `A WebSocket on ${stream.path} got no Close frame, and was dropped ${when}.`, proof),
    ];
  const code = stream.goodbye?.code ?? 0;
  return [
    "websocket/close-frame",
    POLITE_CODES.includes(code)
      ? HELD
      : warn("odd-code", `A WebSocket on ${stream.path} was closed with code ${code}.`, proof),
  ];
}

/** What held because the server left by itself. */
function judgeExit({ stop, plan }: Facts, entries: readonly Entry[]): Verdicts {
  const outlived = exchangesOf(stop.timeline, "stuck", "half-head", "silent").filter(
    ({ endedAt }) => endedAt > stop.deliveredAt,
  );
  const isUnforced = amountOf(plan, "signal-burst") === 0;
  const turnedAway = entries.some(
    ({ fate, exchange }) =>
      (fate === "connection" || fate === "unavailable" || fate === "accept-queue") &&
      exchange.endedAt < stop.endedAt - DEATH_GUARD_MS &&
      exchange.beganAt > stop.signal.at,
  );
  const ids = [
    "signal/forwarded",
    ...(turnedAway ? ["http/new-connections"] : []),
    ...(isUnforced ? ["exit/prompt", ...outlived.map(({ purpose }) => HOLDERS[purpose]?.[0] ?? "")] : []),
  ];
  return ids.map((id) => [id, HELD]);
}

/** The worst verdict of each rule that one run exercised. `usuals` is the start in which the server was left alone. */
export function judgeRun(facts: Facts, entries: readonly Entry[], usuals: Timeline): Map<string, Verdict> {
  const { stop } = facts;
  const killed = stop.killed ? judgeKilled(facts, entries) : [];
  const streams = entries.filter(({ exchange, harm }) => harm && ["websocket", "sse"].includes(exchange.purpose));
  const all =
    killed.length > 0
      ? killed
      : [
          ...judgeRequests(facts, entries, usuals),
          ...streams.map(({ exchange, fate }) => judgeStream(stop, exchange, fate === "lost")),
          ...(stop.exit ? judgeExit(facts, entries) : []),
        ];
  const rank = ({ status }: Verdict): number => ["pass", "warn", "fail"].indexOf(status);
  // A map keeps the last value for a key, and the sort is stable: so the first of the worst.
  return new Map(all.toReversed().toSorted(([, a], [, b]) => rank(a) - rank(b)));
}
