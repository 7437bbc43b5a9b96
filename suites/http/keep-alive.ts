import { isWeak } from "../model/events.ts";
import { exchangesOf, openAtSignal } from "../model/exchanges.ts";
import { notRecorded, pass, stopIn, timelineOf } from "../model/rule.ts";
import { holderAmong, judgeHolder, splitSuspect } from "../traffic/occupancy.ts";
import { connectionRule } from "./connection-rule.ts";
import { BUSY_WITH, KEPT_ALIVE, keptAlive } from "./keep-alive-scenario.ts";

export const keepAlive = connectionRule({
  id: "http/keep-alive",
  requirement: "No keep-alive connection, whether idle, just answered or in constant use, keeps the server alive.",
  method:
    "gskit opens one of each and never hangs up, unless told `Connection: close`. It is a warning when the exit waits for the server's own deadline or idle timeout.",
  causes: {
    kept: {
      cause:
        "Idle connections are closed once when the drain begins, or never, so one that was busy just then stays open.",
      fix: "While draining, answer with `Connection: close`, and close each connection as soon as it is idle.",
    },
  },
  scenarios: () => [keptAlive],
  followUp: (evidence) => splitSuspect(evidence, keptAlive, KEPT_ALIVE),

  judge(evidence) {
    const timeline = timelineOf(evidence, keptAlive);
    if (!timeline) return notRecorded;
    const stop = stopIn(evidence, keptAlive);
    if (!stop || exchangesOf(timeline, KEPT_ALIVE).length === 0)
      return { status: "skip", summary: "It does not speak HTTP/1.1." };

    const connections = openAtSignal(timeline, KEPT_ALIVE);
    const holder = holderAmong(evidence, stop, connections);
    if (holder) return judgeHolder(stop, holder, "kept");
    if (connections.length === 0) return pass("It closes each connection after one response.");
    // Half a head becomes a request only during the drain, and may be turned away where an earlier one is not.
    const wasBusy = openAtSignal(timeline, BUSY_WITH).some(({ hold }) => !isWeak(hold));
    return connections.length > 1 && wasBusy
      ? pass("Idle, just answered and busy connections did not hold the exit.")
      : { ...pass("An idle connection did not hold the exit."), untested: "busy keep-alive connections (add --slow)" };
  },
});
