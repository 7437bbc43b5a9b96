import type { Plan, PlannedClients } from "../model/chaos.ts";
import { clients, faults, unusable } from "./catalogue.ts";
import { Random } from "./random.ts";
import type { Means } from "./scene.ts";

const USUAL_CONNECTIONS = 32;
/** Each keeps a handler or a socket busy, so more would only test the server's capacity. */
const MOST_HELD = 200;

export interface Bounds {
  readonly connections: number;
  /** Requests a second. */
  readonly rate: number;
  /** How long the target takes to get ready, if it may be signalled before that. */
  readonly startUpMs: number | undefined;
}

function drawClients(
  random: Random,
  unused: Readonly<Record<string, string>>,
  { connections, rate }: Bounds,
): PlannedClients[] {
  // Drawn for every kind, so that one that is not usable does not shift the choices for the others.
  const drawn = clients
    .map((client) => {
      const most = Math.max(1, Math.round((client.most * connections) / USUAL_CONNECTIONS));
      const isLight = ["keep-alive", "idle", "websocket", "stream"].includes(client.kind);
      return {
        client,
        isIn: random.chance(client.chance),
        count: random.scaled(1, isLight ? most : Math.min(most, MOST_HELD)),
        pauseMs: random.scaled(1, 60),
      };
    })
    .filter(({ client, isIn }) => isIn && !unused[client.kind]);
  const kept = drawn.slice(0, connections);
  // Each keeps its first client, and they share what is left.
  const share = Math.min(
    1,
    (connections - kept.length) /
      Math.max(
        1,
        kept.reduce((sum, { count }) => sum + count - 1, 0),
      ),
  );
  const fitted = kept.map((each) => ({ ...each, count: 1 + Math.floor((each.count - 1) * share) }));
  const quick = fitted.reduce((sum, { client, count }) => sum + (client.isQuick ? count : 0), 0);
  return fitted.map(({ client, count, pauseMs }) => ({
    kind: client.kind,
    count,
    pauseMs: client.isQuick ? Math.max(pauseMs, Math.ceil((1000 * quick) / rate)) : pauseMs,
  }));
}

function drawPlan(seed: number, means: Means, bounds: Bounds): Plan {
  const random = new Random(seed);
  const unused = unusable(means);
  const [isBooting, isHasty, isInstant] = [random.chance(0.3), random.chance(0.2), random.chance(0.5)];
  if (isBooting && bounds.startUpMs !== undefined)
    return {
      seed,
      moment: "start-up",
      afterMs: random.between(0, Math.round(bounds.startUpMs)),
      clients: [],
      faults: [],
    };
  const planned = drawClients(random, unused, bounds);
  // Most faults take time, which would let the target settle.
  if (isHasty)
    return { seed, moment: "ready", afterMs: isInstant ? 0 : random.scaled(1, 200), clients: planned, faults: [] };
  return {
    seed,
    moment: "settled",
    afterMs: random.between(250, 900),
    clients: planned,
    faults: faults
      .map((fault) => ({
        kind: fault.kind,
        isIn: random.chance(fault.chance),
        amount: fault.draw(random, means.settings),
      }))
      .flatMap(({ isIn, ...fault }) => (isIn && !unused[fault.kind] ? [fault] : [])),
  };
}

/** The endless series of plans that a seed stands for. */
export function* plansFrom(seed: number, means: Means, bounds: Bounds): Generator<Plan, never> {
  const seeds = new Random(seed);
  for (;;) yield drawPlan(seeds.seed(), means, bounds);
}
