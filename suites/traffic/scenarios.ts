import type { Scenario, Stage } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { within } from "../model/waiting.ts";
import { type Held, holdBody, holdForEver, holdHead, holdRoute } from "./hold.ts";
import { send } from "./http1.ts";
import { type ListenerWatch, listenerWatch } from "./listener-watch.ts";
import type { SentRequest } from "./request.ts";

/** How long a client-side hold plays an ordinary request: short of any sane shutdown deadline. */
export function holdMs({ shutdownTimeoutMs, graceMs }: Settings): number {
  return Math.min(750, (shutdownTimeoutMs ?? Infinity) / 2, graceMs / 4);
}

async function holdWork(stage: Stage): Promise<Held | undefined> {
  return (await holdRoute(stage, "work", "slow")) ?? (await holdBody(stage, "work")) ?? (await holdHead(stage, "work"));
}

async function finishAfter(ms: number, { call, release }: SentRequest): Promise<void> {
  await within(ms, call.ended);
  release();
  await call.ended;
}

/** Starts more work while the server takes it, so that some is in flight whenever it stops doing so. */
function keepWorking(stage: Stage, watch: ListenerWatch, first: Held): void {
  // Real handlers may share a small pool, where a queue of our own making would overrun the deadline.
  const [most, spacingMs] = first.request.hold === "slow" ? [2, 400] : [4, 200];
  let inFlight = 0;
  let lastAt = 0;
  const carry = async (work: SentRequest): Promise<void> => {
    lastAt = performance.now();
    inFlight += 1;
    await finishAfter(holdMs(stage.settings), work);
    inFlight -= 1;
  };
  void carry(first);
  watch.onServed(() => {
    if (inFlight < most && performance.now() - lastAt >= spacingMs) void carry(send(stage, first.request));
  });
}

/** Ordinary requests are in flight from the signal until the server stops taking new ones. */
export const drain: Scenario = {
  id: "drain",
  shares: "work",
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    const work = await holdWork(stage);
    return async () => {
      if (work) keepWorking(stage, watch, work);
      watch.start();
    };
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
