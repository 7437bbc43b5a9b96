import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { type Connection, connectionInfo, openConnection } from "../traffic/dial.ts";
import { type Held, holdBody, holdRoute, holdWeakly } from "../traffic/hold.ts";
import { sendHttp1 } from "../traffic/http1.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { OCCUPANTS } from "../traffic/occupancy.ts";
import type { Request, SentRequest } from "../traffic/request.ts";
import { holdMs, TURNS, takeTurn } from "../traffic/turns.ts";
import { habitsOf } from "../traffic/usual.ts";

export const KEPT_ALIVE = "keep-alive";
export const BUSY_WITH = "keep-alive-work";
const REUSE_INTERVAL_MS = 100;

interface Busy {
  readonly connection: Connection;
  readonly held: Held;
}

/** A request in flight at the signal, since a server's one sweep of idle connections misses those. */
async function openBusy(stage: Stage, label: string): Promise<Busy | undefined> {
  let connection: Connection | undefined;
  const via = (request: Request): SentRequest => {
    connection?.call.close("abandoned");
    connection = openConnection(stage, connectionInfo(KEPT_ALIVE, label));
    return sendHttp1(stage, request, connection);
  };
  // An answer that closes the connection anyway, as to a body that it cannot parse, would show nothing.
  const held =
    (await holdBody(stage, BUSY_WITH, via, ({ headers }) => !/close/i.test(headers.connection ?? ""))) ??
    (await holdRoute(stage, BUSY_WITH, "slow", via)) ??
    (await holdWeakly(stage, BUSY_WITH, via));
  if (!held) connection?.call.close("abandoned");
  return held && connection && { connection, held };
}

/** Keeps a request in flight through any lame-duck delay, and lets the last one finish after it. */
async function workUntilDrain(stage: Stage, { connection, held }: Busy): Promise<void> {
  const watch = await listenerWatch(stage);
  let current: SentRequest = held;
  for (;;) {
    // Out of step with round numbers, or a delay of 2 s would end just between two requests.
    await within(holdMs(stage.settings) / Math.PI, current.call.ended);
    const wasServing = watch.isServing;
    current.release();
    await current.call.ended;
    if (!wasServing || !watch.isServing || !connection.call.isOpen) return;
    await new Promise(setImmediate);
    current = sendHttp1(stage, held.request, connection);
  }
}

async function keepUsing(stage: Stage, connection: Connection, probe: Request): Promise<void> {
  while (!(await within(REUSE_INTERVAL_MS, connection.call.ended))) {
    await sendHttp1(stage, { ...probe, purpose: "reuse" }, connection).call.ended;
  }
}

/** Three clients that never hang up: one idle, one answered during the drain, and one that goes on asking. */
export const keptAlive: Scenario = {
  id: "keep-alive",
  opens: [KEPT_ALIVE],
  shares: OCCUPANTS,
  order: 1,
  async prepare(stage) {
    if (stage.endpoint.protocol !== "http/1.1") return undefined;
    const { probe } = await habitsOf(stage);
    const idle = openConnection(stage, connectionInfo(KEPT_ALIVE, "an idle keep-alive connection"));
    const { call } = sendHttp1(stage, { ...probe, purpose: "reuse" }, idle);
    await within(5000, call.ended);
    call.close("abandoned");
    // A server that keeps no connection alive has nothing more to show.
    if (await within(0, idle.call.ended)) return async () => {};

    const [answered, inUse] = await Promise.all([
      openBusy(stage, "a connection kept after its response"),
      openBusy(stage, "a connection in constant use"),
    ]);
    return takeTurn(stage, TURNS.keepAlive, async () => {
      await Promise.all([answered, inUse].map((busy) => busy && workUntilDrain(stage, busy)));
      if (inUse) void keepUsing(stage, inUse.connection, probe);
    });
  },
};
