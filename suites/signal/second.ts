import { eventsOf } from "../model/events.ts";
import { durationOf, exchangesOf, isOpenAt, lastEnd } from "../model/exchanges.ts";
import { type Evidence, fail, inconclusive, notRecorded, pass, type Rule, stopIn, warn } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import type { Stop } from "../model/stop.ts";
import { formatDuration } from "../model/words.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { stuck } from "../traffic/scenarios.ts";
import { usualFor } from "../traffic/usual.ts";
import { earlySecondSignal, interrupt, SECOND_SIGNAL_LIMIT_MS, secondSignal, undisturbed } from "./scenarios.ts";

/** An exit this close to the usual one may be the usual one. */
const COINCIDENCE_MS = 250;

const causes = {
  swallowed: {
    cause:
      "The handler ignores repeats, or restores the default action and relies on it. For PID 1 the default action is nothing, so `process.once` is not enough.",
    fix: "Exit from the handler when the signal comes again (in Go, call the `stop` of signal.NotifyContext before draining). If ignoring repeats is intended, pass --second-signal ignored.",
  },
  "only-interrupt": {
    cause: "The server keeps its forced exit for Ctrl-C.",
    fix: "Treat a repeated stop signal the same way. If ignoring repeats is intended, pass --second-signal ignored.",
  },
  aborted: {
    cause: "The handler is removed after its first use, or exits on purpose when the signal comes again.",
    fix: "Keep the handler installed, and have it return early once a drain has begun.",
  },
};

interface Effect {
  readonly kind: "ended" | "went-on" | "unknown";
  readonly stop: Stop;
  readonly afterMs: number;
}

/** When this drain would have ended had no further signal come. */
function naturalEnd(evidence: Evidence, stop: Stop): number {
  const alone = stopIn(evidence, stuck);
  const slowEnds = exchangesOf(stop.timeline, "work").map((work) => {
    const usual = usualFor(evidence, work);
    return work.outcome === "complete" ? work.endedAt : work.beganAt + (usual ? durationOf(usual) : 0);
  });
  return Math.max(stop.deliveredAt + (alone?.leastMs ?? 0), ...slowEnds);
}

function effectOf(evidence: Evidence, scenario: Scenario): Effect | undefined {
  const stop = stopIn(evidence, scenario);
  if (!stop) return undefined;
  const repeat = eventsOf(stop.timeline, "signal")[1];
  const held = exchangesOf(stop.timeline, "stuck", "work").filter((open) => repeat && isOpenAt(open, repeat.at));
  if (!repeat || held.length === 0) return { kind: "unknown", stop, afterMs: 0 };

  const deliveredAt = eventsOf(stop.timeline, "signal-delivered").find(({ at }) => at >= repeat.at)?.at ?? repeat.at;
  const limit = deliveredAt + SECOND_SIGNAL_LIMIT_MS;
  const afterMs = stop.endedAt - repeat.at;
  if (stop.exit && stop.endedAt <= limit) {
    const early = stop.endedAt < naturalEnd(evidence, stop) - COINCIDENCE_MS;
    return { kind: early ? "ended" : "unknown", stop, afterMs };
  }
  const workEndedAt = lastEnd(held, repeat.at);
  const finishedAnyway = workEndedAt <= limit && workEndedAt >= naturalEnd(evidence, stop) - COINCIDENCE_MS;
  const watched = Math.min(stop.endedAt, stop.timeline.events.at(-1)?.at ?? 0) > limit;
  return { kind: watched && !finishedAnyway ? "went-on" : "unknown", stop, afterMs };
}

function effectOfRepeat(evidence: Evidence): Effect | undefined {
  return effectOf(evidence, earlySecondSignal) ?? effectOf(evidence, secondSignal);
}

/** It ended early, but just too late. Other starts, or a busy moment, may have kept it from the CPU. */
function wasNearMiss(evidence: Evidence, scenario: Scenario): boolean {
  const { kind, stop } = effectOf(evidence, scenario) ?? {};
  return kind === "went-on" && stop?.exit !== undefined && stop.endedAt < naturalEnd(evidence, stop) - COINCIDENCE_MS;
}

export const second: Rule<keyof typeof causes> = {
  id: "signal/second",
  requirement:
    "A second stop signal ends a drain within 1 s. With --second-signal ignored, the drain goes on undisturbed.",
  method:
    "With a request stuck, gskit repeats the signal once the server stops taking connections, and compares the exit with that of a start that got one signal. A near miss is tried again with no other start running. It is a warning when only SIGINT ends the drain.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  scenarios: () => [stuck, secondSignal],

  followUp(evidence) {
    const { secondSignal: promise, stopSignal } = evidence.settings;
    const effect = effectOfRepeat(evidence);
    const alone = stopIn(evidence, stuck);
    if (!effect || !alone) return [];
    const waitedTooLong = lastServedAt(effect.stop) - effect.stop.signal.at > SECOND_SIGNAL_LIMIT_MS / 2;
    if (effect.kind === "unknown")
      return waitedTooLong || alone.tookMs > 2 * SECOND_SIGNAL_LIMIT_MS ? [earlySecondSignal] : [];
    if (effect.kind === "ended" || promise === "ignored") return [];
    const wasEarly = stopIn(evidence, earlySecondSignal) !== undefined;
    const tries = [
      wasEarly ? earlySecondSignal : secondSignal,
      ...(stopSignal === "SIGINT" ? [] : [interrupt(!wasEarly)]),
    ];
    return [...tries.slice(1), ...tries.filter((each) => wasNearMiss(evidence, each)).map(undisturbed)];
  },

  judge(evidence) {
    const { secondSignal: promise, stopSignal } = evidence.settings;
    const effect = effectOfRepeat(evidence);
    if (!effect) return notRecorded;
    if (effect.kind === "unknown") {
      return inconclusive(
        `No drain lasted the 2 s that it takes to show what a second signal does. ${evidence.settings.hints.hang ? "Test with a longer shutdown timeout." : "Add --hang PATH, a route that never answers."}`,
      );
    }

    const ended = `A second ${stopSignal} ended the drain in ${formatDuration(effect.afterMs)}`;
    if (promise === "ignored") {
      return effect.kind === "went-on"
        ? pass(`The drain went on after a second ${stopSignal}.`)
        : fail("aborted", `${ended}, though --second-signal is ignored.`, effect.stop.events);
    }
    if (effect.kind === "ended") return pass(`${ended}.`);

    const ignored = `A second ${stopSignal} did not end the drain within 1 s`;
    const forced = effectOf(evidence, interrupt(true));
    if (forced?.kind === "ended") return warn("only-interrupt", `${ignored}, but SIGINT did.`, forced.stop.events);
    return fail("swallowed", `${ignored}. If that is intended, pass --second-signal ignored.`, effect.stop.events);
  },
};
