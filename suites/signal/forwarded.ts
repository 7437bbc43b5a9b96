import { eventsOf, firstEvent, isWeak } from "../model/events.ts";
import { exchangesOf, isOpenAt, nameOf } from "../model/exchanges.ts";
import {
  allStops,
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
import { formatDuration } from "../model/words.ts";
import { outstaysItsWork } from "../traffic/linger.ts";
import { drain, idle, stuck } from "../traffic/scenarios.ts";
import { acceptedWork, DISTINCT_MS } from "../traffic/work.ts";
import { blame, hasDeafShell, kindOf, quoted, treeOf } from "./process-tree.ts";
import { describeReaction, reactionIn } from "./reaction.ts";
import { frozenServer } from "./scenarios.ts";

/** npm takes half a second to leave. Supervisors with a kill timer take longer than this. */
const HASTY_EXIT_MS = 1500;

const causes = {
  "shell-swallows": {
    cause: "A shell receives the signal, and a shell does not pass signals on to the program that it started.",
    fix: 'Write CMD and ENTRYPOINT in exec form (CMD ["node", "server.js"]), and start the server with `exec` on the last line of any script.',
  },
  "shell-leaves": {
    cause: "The shell ends on the signal, or its `wait` is interrupted by it, and the server is killed along with it.",
    fix: "Start the server with `exec`. If the script has to stay, forward the signal in a trap and `wait` a second time.",
  },
  "package-manager": {
    cause: "The package manager signals only the shell that runs its script, or exits without waiting for the server.",
    fix: 'Start the server directly: CMD ["node", "server.js"] in place of CMD ["npm", "start"].',
  },
  "parent-leaves": {
    cause:
      "The parent process exits without waiting for the processes that serve requests, and they are killed with it.",
    fix: "Have the parent forward the signal and wait for its children, or start the server directly.",
  },
  "wrong-signal": {
    cause: "The stop signal is one that the server does not act on. STOPSIGNAL is inherited from the base image.",
    fix: "Set STOPSIGNAL to the signal that the server drains on, usually SIGTERM.",
  },
  "no-handler": {
    cause:
      "The server has no handler for the signal: the kernel drops such signals for PID 1, so it does not even die. A handler that first waits out the grace period looks the same.",
    fix: "Handle the signal: stop accepting connections, wait for requests in flight, then exit.",
  },
  reloads: {
    cause:
      "The server takes the signal for a reload: it drops its requests, and goes on serving. uWSGI does this by default.",
    fix: "Set STOPSIGNAL to the signal that it drains on, or have it drain on this one (in uWSGI, --hook-master-start 'unix_signal:15 gracefully_kill_them_all').",
  },
  "late-handler": {
    cause:
      "The signal came before the server had a handler for it, and the kernel drops such signals for PID 1. A server that never installs one looks the same; `gskit test` tells them apart.",
    fix: "Install the handler before anything else, and before listening. For the moment before even that, run under an init (--init), so that the signal ends the process.",
  },
  "no-effect": {
    cause:
      "The server logged something after the signal but went on serving. Its handler does not stop it, or waits longer than the grace period first.",
    fix: "Close the listener in the handler, and keep any delay before that well inside the grace period.",
  },
};
type Cause = keyof typeof causes;

function leftHastily(evidence: Evidence, stop: Stop): boolean {
  const work = acceptedWork(stop);
  const drained = work.length > 0 && work.every(({ outcome }) => outcome === "complete");
  const slowest = stopIn(evidence, stuck) ?? stop;
  const isShownToWait = drained && (slowest === stop ? !outstaysItsWork(stop) : slowest.leastMs >= HASTY_EXIT_MS);
  return !isShownToWait && stop.leastMs < HASTY_EXIT_MS && treeOf(stop.timeline).length > 1;
}

function judgeFrozen(evidence: Evidence, unfrozen: Stop): Verdict<Cause> | undefined {
  const stop = stopIn(evidence, frozenServer);
  const frozen = stop && firstEvent(stop.timeline, "frozen");
  if (!stop?.exit || !frozen || stop.leastMs > unfrozen.tookMs + DISTINCT_MS) return undefined;
  const { wrapper, server, lines } = blame(treeOf(stop.timeline), frozen.depth) ?? {};
  if (!wrapper || !server || !lines) return undefined;

  const kind = kindOf(wrapper);
  const cause = kind === "package-manager" ? kind : kind === "shell" ? "shell-leaves" : "parent-leaves";
  const summary = `${quoted(wrapper)} exits ${sinceSignal(stop, stop.endedAt)} without waiting for ${quoted(server)}.`;
  return { ...fail(cause, summary, [frozen, ...stop.events]), tree: lines };
}

/** A server that ignores the signal looks like one that waits for our requests, until there are none. */
function rulesOutWaiting(stop: Stop, { stopSignalNumber }: Settings): boolean {
  const neverArrives = hasDeafShell(treeOf(stop.timeline), stopSignalNumber);
  return stop.killed && (neverArrives || !exchangesOf(stop.timeline).some((open) => isOpenAt(open, stop.signal.at)));
}

function isSettled(evidence: Evidence): boolean {
  return allStops(evidence).some((each) => reactionIn(each) || rulesOutWaiting(each, evidence.settings));
}

export function explainSilence(stop: Stop, idleStop: Stop, { graceMs }: Settings): Verdict<Cause> {
  const { signal } = stop.signal;
  const served = exchangesOf(stop.timeline, "probe").findLast(({ status }) => status !== undefined);
  const evidence = served ? proofOf(stop, served) : stop.events;
  const summary = `Nothing reacted to ${signal} in ${formatDuration(graceMs)}, so SIGKILL was needed.`;
  const { wrapper, server, lines } = blame(treeOf(stop.timeline)) ?? {};
  const tree = lines && { tree: lines };

  if (wrapper && server) {
    const cause = kindOf(wrapper) === "shell" ? "shell-swallows" : "package-manager";
    return {
      ...fail(cause, `${summary} ${quoted(wrapper)} does not pass it to ${quoted(server)}.`, evidence),
      ...tree,
    };
  }
  const dropped = acceptedWork(stop).find(
    ({ hold, outcome, endedAt }) => outcome === "cut" && !isWeak(hold) && endedAt < stop.deliveredAt + DISTINCT_MS,
  );
  if (dropped) {
    const reloaded = `It cut off ${nameOf(dropped)} ${sinceSignal(stop, dropped.endedAt)} and went on serving, so SIGKILL was needed.`;
    return { ...fail("reloads", reloaded, proofOf(stop, dropped)), ...tree };
  }
  const spoke = idleStop.timeline.scenarios.every((id) => id !== drain.id) && loggedAfterSignal(idleStop);
  const cause = spoke ? "no-effect" : signal === "SIGTERM" ? "no-handler" : "wrong-signal";
  return { ...fail(cause, server ? `${summary} ${quoted(server)} does not stop on it.` : summary, evidence), ...tree };
}

function loggedAfterSignal({ timeline, signal }: Stop): boolean {
  return eventsOf(timeline, "log").some(
    ({ at, text }) => at > signal.at && /sig|shut|stop|clos|drain|grace/i.test(text),
  );
}

export const forwarded: Rule<Cause> = {
  id: "signal/forwarded",
  requirement: "The stop signal, sent to PID 1, makes the server begin to stop.",
  method:
    "Any reaction on the wire counts: refused connections, failing readiness, Close frames or an exit. When a target with several processes exits at once, gskit freezes the server and signals again: a parent that still exits has left first.",
  causes,
  blockedBy: [],
  suitsWorkers: true,
  scenarios: () => [drain],

  followUp(evidence) {
    const stop = stopIn(evidence, drain);
    if (stop && leftHastily(evidence, stop)) return [frozenServer];
    return isSettled(evidence) ? [] : [idle];
  },

  urgent: (evidence) => (allStops(evidence).some(({ killed }) => killed) && !isSettled(evidence) ? [idle] : []),

  judge(evidence) {
    const { settings } = evidence;
    const stop = stopIn(evidence, drain);
    if (!stop) return notRecorded;
    const leftFirst = judgeFrozen(evidence, stop);
    if (leftFirst) return leftFirst;

    const stops = allStops(evidence);
    const reaction = reactionIn(stop) ?? stops.map(reactionIn).find(Boolean);
    if (reaction) return pass(describeReaction(reaction, settings.stopSignal));
    const idleStop = stops.findLast((each) => rulesOutWaiting(each, settings));
    return idleStop
      ? explainSilence(stop, idleStop, settings)
      : inconclusive("Nothing reacted, but it may have been waiting for gskit's own connections.");
  },
};
