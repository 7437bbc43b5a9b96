import { openAtSignal } from "../model/exchanges.ts";
import { type Evidence, notRecorded, pass, stopIn, type Verdict } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { connectionInfo, openConnection } from "../traffic/dial.ts";
import { holdWeakly, witness } from "../traffic/hold.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { holderAmong, judgeHolder, OCCUPANTS, splitSuspect } from "../traffic/occupancy.ts";
import { stuck } from "../traffic/scenarios.ts";
import { connectionRule } from "./connection-rule.ts";

const causes = {
  silent: {
    cause:
      "A connection that has sent nothing counts as busy, so the drain waits for it. Browsers and load balancers open such connections ahead of need.",
    fix: "When the drain begins, close every connection that carries no request. In Go, set ReadHeaderTimeout to a second or two.",
  },
  "half-head": {
    cause:
      "A connection counts as busy from its first byte, and nothing limits how long the rest of the head may take during a drain.",
    fix: "When the drain begins, close every connection whose request has not reached a handler, or give it a short time to get there.",
  },
};
type Cause = keyof typeof causes;

const silent: Scenario = {
  id: "silent",
  opens: ["silent"],
  shares: OCCUPANTS,
  order: 5,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    const { call, socket } = openConnection(stage, connectionInfo("silent", "a connection that sent nothing"), "tcp");
    socket.resume();
    await witness(stage, call);
    return async () => watch.start();
  },
};

const halfHead: Scenario = {
  id: "half-head",
  opens: ["half-head"],
  shares: OCCUPANTS,
  order: 4,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    if (stage.endpoint.protocol === "http/1.1") await holdWeakly(stage, "half-head");
    return async () => watch.start();
  },
};

function judgeOne(evidence: Evidence, scenario: Scenario, cause: Cause): Verdict<Cause> | undefined {
  const stop = stopIn(evidence, scenario);
  if (!stop) return notRecorded;
  const holder = holderAmong(evidence, stop, openAtSignal(stop.timeline, scenario.id));
  return holder && judgeHolder(stop, holder, cause);
}

/** Half a head is a stuck request too. Unless real ones are shown to have a deadline, the SIGKILL is that rule's to report. */
function judgeHalfHead(evidence: Evidence): Verdict<Cause> | undefined {
  const verdict = judgeOne(evidence, halfHead, "half-head");
  if (verdict?.status !== "fail" || !stopIn(evidence, stuck)?.killed) return verdict;
  return {
    ...verdict,
    status: "warn",
    summary: "Half a request head holds the exit until SIGKILL, like any stuck request: see exit/deadline.",
  };
}

export const slowClient = connectionRule<Cause>({
  id: "http/slow-client",
  requirement: "A connection that has sent nothing, or half a request head, does not keep the server alive.",
  method:
    "gskit opens one of each just before the signal. It is a warning when the exit waits for the server's own deadline or read timeout.",
  causes,
  scenarios: () => [silent, halfHead],
  followUp: (evidence) => [silent, halfHead].flatMap((scenario) => splitSuspect(evidence, scenario, scenario.id)),

  judge(evidence) {
    const verdicts = [judgeOne(evidence, silent, "silent"), judgeHalfHead(evidence)];
    return (
      verdicts.find((verdict) => verdict?.status === "fail") ??
      verdicts.find(Boolean) ??
      pass("Silent and half-sent connections did not hold the exit.")
    );
  },
});
