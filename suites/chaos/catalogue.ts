import { http2 } from "./clients/http2.ts";
import { idle, keptAlive, newConnections } from "./clients/quick.ts";
import { slow } from "./clients/slow.ts";
import { stalled } from "./clients/stalled.ts";
import { stream, websocket } from "./clients/streaming.ts";
import { vanishing } from "./clients/vanishing.ts";
import { earlierRequests } from "./faults/earlier-requests.ts";
import { freeze } from "./faults/freeze.ts";
import { killedDependency } from "./faults/killed-dependency.ts";
import { oldConnections } from "./faults/old-connections.ts";
import { pausedDependency } from "./faults/paused-dependency.ts";
import { signalBurst } from "./faults/signal-burst.ts";
import { starvedCpu } from "./faults/starved-cpu.ts";
import type { Client, Fault, Means } from "./scene.ts";

export const clients: readonly Client[] = [
  slow,
  newConnections,
  keptAlive,
  idle,
  http2,
  websocket,
  stream,
  stalled,
  vanishing,
];

/** In the order that they act, before the signal and after it. */
export const faults: readonly Fault[] = [
  oldConnections,
  earlierRequests,
  starvedCpu,
  pausedDependency,
  freeze,
  signalBurst,
  killedDependency,
];

/** The kinds that this target or profile does not allow, each with the reason. */
export function unusable(means: Means): Record<string, string> {
  const reasons = [
    ...clients.map(({ kind, whyNot }) => [kind, means.survey ? whyNot(means.survey) : "it has no port"]),
    ...faults.map(({ kind, whyNot }) => [kind, whyNot(means)]),
  ];
  return Object.fromEntries(reasons.filter(([, reason]) => reason));
}
