import { type AfterSignal, perStage, type Stage, withinGrace } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { deferred, within } from "../model/waiting.ts";
import { listenerWatch } from "./listener-watch.ts";
import type { SentRequest } from "./request.ts";

/**
 * Work that shares a start finishes in this order. Only the last piece is ever alone, and so shown to be
 * waited for in its own right; the kinds that servers tend to overlook therefore go last.
 */
export const TURNS = { work: 0, keepAlive: 1, upload: 2, call: 3, stream: 4, download: 5 } as const;
const SHORTEST_TURN_MS = 250;

/** How long a client-side hold plays an ordinary request: short of any sane shutdown deadline. */
export function holdMs({ shutdownTimeoutMs, graceMs }: Settings): number {
  return Math.min(750, (shutdownTimeoutMs ?? Infinity) / 2, graceMs / 4);
}

const queueOf = perStage((): { turn: number; done: Promise<void> }[] => []);

/** Registers work that later turns wait for. */
export function takeTurn(stage: Stage, turn: number, work: () => Promise<unknown>): AfterSignal {
  const done = deferred();
  queueOf(stage).push({ turn, done: done.promise });
  return async () => {
    (await listenerWatch(stage)).start();
    await work().finally(done.resolve);
  };
}

/** Resolves a little after the server has stopped taking connections and earlier turns are over. */
async function awaitTurn(stage: Stage, turn: number): Promise<void> {
  const queue = queueOf(stage);
  const earlier = queue.filter((each) => each.turn < turn).map(({ done }) => done);
  await withinGrace(stage, 0.75, Promise.all([(await listenerWatch(stage)).notServing, ...earlier]));
  const turns = new Set(queue.map((each) => each.turn)).size;
  await within(
    Math.max(holdMs(stage.settings) / turns, Math.min(SHORTEST_TURN_MS, holdMs(stage.settings))),
    stage.over,
  );
}

/** Keeps requests held across the start of the drain, and then lets them finish. */
export function releaseInTurn(stage: Stage, turn: number, requests: readonly SentRequest[]): AfterSignal {
  return takeTurn(stage, turn, async () => {
    const ended = Promise.all(requests.map(({ call }) => call.ended));
    await Promise.race([awaitTurn(stage, turn), ended]);
    for (const { release } of requests) release();
    await ended;
  });
}
