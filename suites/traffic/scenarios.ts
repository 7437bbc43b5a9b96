import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { type Held, holdBody, holdForEver, holdRoute, holdWeakly } from "./hold.ts";
import { type ListenerWatch, listenerWatch } from "./listener-watch.ts";
import type { SentRequest } from "./request.ts";
import { send } from "./send.ts";
import { holdMs, TURNS, takeTurn } from "./turns.ts";

async function holdWork(stage: Stage): Promise<Held | undefined> {
  return (
    (await holdRoute(stage, "work", "slow")) ?? (await holdBody(stage, "work")) ?? (await holdWeakly(stage, "work"))
  );
}

async function finishAfter(ms: number, { call, release }: SentRequest): Promise<void> {
  await within(ms, call.ended);
  release();
  await call.ended;
}

/** Starts more work while the server takes it, so that some is in flight whenever it stops doing so. */
async function keepWorking(stage: Stage, watch: ListenerWatch, first: Held): Promise<void> {
  // Real handlers may share a small pool, where a queue of our own making would overrun the deadline.
  const [most, spacingMs] = first.request.hold === "slow" ? [2, 400] : [4, 200];
  const inFlight = new Set<Promise<void>>();
  let lastAt = 0;
  const carry = (work: SentRequest): void => {
    lastAt = performance.now();
    const finished: Promise<void> = finishAfter(holdMs(stage.settings), work).then(
      () => void inFlight.delete(finished),
    );
    inFlight.add(finished);
  };
  carry(first);
  watch.onServed(() => {
    if (inFlight.size < most && performance.now() - lastAt >= spacingMs) carry(send(stage, first.request));
  });
  await watch.notServing;
  await Promise.all(inFlight);
}

/** Ordinary requests are in flight from the signal until the server stops taking new ones. */
export const drain: Scenario = {
  id: "drain",
  shares: "work",
  async prepare(stage) {
    if (!stage.settings.hasPort) return async () => {};
    const watch = await listenerWatch(stage);
    const work = await holdWork(stage);
    if (!work) return async () => watch.start();
    return takeTurn(stage, TURNS.work, () => keepWorking(stage, watch, work));
  },
};

/** One request and no more, to tell a server that waits for its work from one that waits for a timer. */
export const briefDrain: Scenario = {
  id: "brief-drain",
  async prepare(stage) {
    const work = await holdWork(stage);
    return async () => {
      if (work) await finishAfter(holdMs(stage.settings) / 3, work);
    };
  },
};

/** One request never finishes. */
export const stuck: Scenario = {
  id: "stuck",
  long: true,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    await holdForEver(stage);
    return async () => watch.start();
  },
};

/** Nothing is open, so nothing can be keeping the server from leaving. */
export const idle: Scenario = { id: "idle", prepare: async () => async () => {} };
