import { firstEvent } from "../model/events.ts";
import { allStops, type Evidence, stopIn } from "../model/rule.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { stuck } from "../traffic/scenarios.ts";

/** Beyond the lag, since routing is not always as quick; and beyond the stop, for the kubelet's own delays. */
const SPARE_S = { sleep: 1, grace: 2 };

/** The longest that it needed once it had been signalled, leaving out stops that never ended by themselves. */
function neededMs(evidence: Evidence): number {
  const own = allStops(evidence).flatMap((stop) => {
    const signalAt =
      firstEvent(stop.timeline, "hook-ended")?.at ??
      (evidence.settings.pod?.hook ? lastServedAt(stop) : stop.signal.at);
    return stop.exit ? [stop.endedAt - signalAt] : [];
  });
  return Math.max(evidence.settings.shutdownTimeoutMs ?? 0, ...own);
}

/** A patch that keeps the server serving for `lagMs`, and still leaves it the time that it was seen to need. */
export function patchFor(evidence: Evidence, lagMs: number): string {
  const { pod, graceMs, shutdownTimeoutMs } = evidence.settings;
  const sleep = Math.ceil(lagMs / 1000) + SPARE_S.sleep;
  const neededS = Math.ceil(neededMs(evidence) / 1000) + SPARE_S.grace;
  // With its own deadline neither seen nor told, it keeps all the time that it had.
  const knowsDeadline = shutdownTimeoutMs !== undefined || stopIn(evidence, stuck)?.exit !== undefined;
  const graceS = Math.ceil(graceMs / 1000);
  const grace = Math.max(graceS + (knowsDeadline ? 0 : sleep), sleep + neededS);
  const spec = [
    `terminationGracePeriodSeconds: ${grace}`,
    "containers:",
    `  - name: ${pod?.container ?? "app"}`,
    "    lifecycle:",
    "      preStop:",
    ...(pod?.hook && pod.hook.kind !== "sleep" ? [`        ${pod.hook.kind}: null`] : []),
    `        sleep: { seconds: ${sleep} }`,
  ];
  const above = pod?.kind === "Pod" ? ["spec:"] : ["spec:", "  template:", "    spec:"];
  return [...above, ...spec.map((line) => "  ".repeat(above.length) + line)].join("\n");
}
