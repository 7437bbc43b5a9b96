import { firstEvent } from "../model/events.ts";
import { durationOf, type Exchange, exchangesOf, nameOf } from "../model/exchanges.ts";
import {
  type Evidence,
  fail,
  inconclusive,
  notFound,
  notRecorded,
  pass,
  type Rule,
  stopIn,
  type Verdict,
} from "../model/rule.ts";
import { proofOf, type Stop } from "../model/stop.ts";
import { count, formatDuration } from "../model/words.ts";
import { usualFor } from "../traffic/usual.ts";
import { patchFor } from "./patch.ts";
import { ANSWER_LIMIT_MS, lagging, ROUTED, ROUTED_KEPT, rollingUpdate } from "./scenario.ts";

/** The last request is sent about this long before the lag ends. */
const EDGE_MS = 250;

const causes = {
  "no-delay": {
    cause:
      "The signal comes while traffic is still being routed to the server, and the server stops taking it at once.",
    fix: "Keep it serving until routing has caught up: with a preStop sleep (Kubernetes 1.30 or later), or with a delay in the server before it closes its listener.",
  },
  "short-delay": {
    cause: "The hook or the server's own delay ends before routing has caught up.",
    fix: "Lengthen it, and the grace period with it.",
  },
  "hook-failed": {
    cause:
      "The preStop hook fails, and the kubelet then sends the signal at once. An exec hook needs its program in the image, and `sh -c` needs a shell.",
    fix: "Use the sleep action, which needs nothing in the image.",
  },
};
type Cause = keyof typeof causes;

function isLost(evidence: Evidence, request: Exchange): boolean {
  if (request.outcome === "complete")
    return request.status !== usualFor(evidence, request)?.status && request.status !== 429;
  // HTTP lets either side close an idle connection, and the next request shows whether a new one is served.
  if (request.purpose === ROUTED_KEPT && request.status === undefined && durationOf(request) < EDGE_MS) return false;
  return (
    request.outcome !== "abandoned" ||
    durationOf(request) > ANSWER_LIMIT_MS - EDGE_MS ||
    request.connectedAt === undefined
  );
}

function describeLoss({ outcome, status, connectedAt }: Exchange): string {
  if (outcome === "complete") return `got ${status}`;
  if (outcome === "abandoned") return "got no answer";
  return connectedAt === undefined || status === undefined ? "was refused" : "was cut off";
}

function causeOf({ settings }: Evidence, { timeline }: Stop, servedForMs: number): Cause {
  if (firstEvent(timeline, "hook-ended")?.text) return "hook-failed";
  if (!settings.rollsOut) return servedForMs > 2 * EDGE_MS ? "short-delay" : "no-delay";
  return settings.pod?.hook?.kind === "exec" ? "hook-failed" : settings.pod?.hook ? "short-delay" : "no-delay";
}

function judgeRouted(evidence: Evidence, stop: Stop | undefined, rollsOut: boolean): Verdict<Cause> {
  if (!stop) return notRecorded;
  const { routingLagMs, pod, balancerPolls } = evidence.settings;
  const all = exchangesOf(stop.timeline, ROUTED, ROUTED_KEPT);
  const [before, routed] = [
    all.filter(({ endedAt }) => endedAt < stop.signal.at),
    all.filter(({ endedAt }) => endedAt >= stop.signal.at),
  ];
  const flawed = before.find((request) => isLost(evidence, request));
  if (flawed)
    return inconclusive(
      `${nameOf(flawed)} ${describeLoss(flawed)} even before the stop. Name a steady route with --load.`,
    );
  const lost = routed.filter((request) => isLost(evidence, request));
  const [first] = lost;
  const goneAfterMs = stop.endedAt - stop.signal.at;
  const leftEarly = !rollsOut && goneAfterMs < routingLagMs - EDGE_MS;
  const during = rollsOut
    ? "through a Service during a real rolling update"
    : `routed to it in the ${formatDuration(routingLagMs)} after its stop began`;
  if (!first && !leftEarly)
    return routed.length > 0 ? pass(`All ${count(routed.length, "request")} ${during} were served.`) : notRecorded;

  const servedForMs = first ? first.beganAt - stop.signal.at : goneAfterMs;
  const gone = leftEarly
    ? ` It was gone after ${formatDuration(goneAfterMs)}, so all later ones would be lost too.`
    : "";
  const losses = first
    ? `${lost.length} of ${count(routed.length, "request")} ${during} were lost. The first ${describeLoss(first)} after ${formatDuration(servedForMs)}.`
    : `Requests are ${during}.`;
  // Routing that is slower than expected shows as losses that go on for longer.
  const lagMs = Math.max(
    routingLagMs,
    rollsOut ? longestStreakMs(lost) + (pod?.hook?.kind === "sleep" ? (pod.hook.sleepMs ?? 0) : 0) : 0,
  );
  return {
    ...fail(causeOf(evidence, stop, servedForMs), losses + gone, first ? proofOf(stop, first) : stop.events),
    ...(!balancerPolls && { patch: patchFor(evidence, lagMs) }),
  };
}

/** Each pod that is replaced loses its requests in one streak. */
function longestStreakMs(lost: readonly Exchange[]): number {
  let [longest, from] = [0, 0];
  for (const [index, { beganAt }] of lost.entries()) {
    if (index === 0 || beganAt - (lost[index - 1]?.beganAt ?? 0) > 2 * EDGE_MS) from = beganAt;
    longest = Math.max(longest, beganAt - from);
  }
  return longest;
}

export const noLoss: Rule<Cause> = {
  id: "rollout/no-loss",
  requirement: "Where routing lags the stop, everything that is still routed to the server is served.",
  method:
    "For the routing lag after the stop begins, gskit goes on sending requests, on new and on kept connections. On a cluster it sends them through a Service during a real rolling update. A request that crosses the close of an idle connection is tried again, as proxies do.",
  causes,
  blockedBy: ["signal/forwarded"],
  scenarios: ({ routingLagMs, rollsOut }) => [
    ...(routingLagMs > 0 ? [lagging] : []),
    ...(rollsOut ? [rollingUpdate] : []),
  ],

  judge(evidence) {
    const { routingLagMs, rollsOut } = evidence.settings;
    if (routingLagMs === 0 && !rollsOut)
      return notFound(
        "a routing lag",
        "Routing does not lag its stop. If it does, add --routing-lag TIME or --profile kubernetes.",
      );
    const lagged = (): Verdict<Cause> => judgeRouted(evidence, stopIn(evidence, lagging), false);
    if (!rollsOut) return lagged();
    // One rollout on a quiet cluster can be lucky, so a pod must outlast the whole lag as well.
    const real = judgeRouted(evidence, stopIn(evidence, rollingUpdate), true);
    const single = real.status === "pass" && routingLagMs > 0 ? lagged() : undefined;
    return single?.status === "fail"
      ? {
          ...single,
          summary: `${real.summary} But routing was quick: of one pod, ${single.summary.charAt(0).toLowerCase()}${single.summary.slice(1)}`,
        }
      : real;
  },
};
