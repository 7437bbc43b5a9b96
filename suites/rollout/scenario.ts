import { ROLLING_UPDATE } from "../model/rule.ts";
import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import type { Call } from "../traffic/call.ts";
import { type Connection, connectionInfo, openConnection } from "../traffic/dial.ts";
import { dialectOf } from "../traffic/dialect.ts";
import { sendHttp1 } from "../traffic/http1.ts";
import { type Request, unhinted } from "../traffic/request.ts";
import { send } from "../traffic/send.ts";
import { ask, habitsOf } from "../traffic/usual.ts";

export const ROUTED = "routed";
export const ROUTED_KEPT = "routed-kept";
const INTERVAL_MS = 40;
/** Real routing may lag by only a few milliseconds, and each pod gets only a share of the traffic. */
const ROLLOUT_INTERVAL_MS = 8;
const KEPT_CONNECTIONS = 4;
const MOST_WAITING = 32;
/** The address of a pod that has gone neither refuses nor answers. */
export const ANSWER_LIMIT_MS = 3000;
/** So that a delay of exactly the lag is enough. */
const EDGE_MS = 100;

/** A real route if one is known, since a guard that answers 503 may leave unknown paths alone. */
async function chooseRequest(stage: Stage): Promise<Request> {
  const { settings, endpoint } = stage;
  const { probe } = await habitsOf(stage);
  const named = settings.hints.load ?? settings.hints.uses;
  // With no readiness route named, / may be that route, and may rightly fail.
  const home =
    endpoint.protocol !== "grpc" &&
    settings.readyPath &&
    settings.readyPath !== "/" &&
    unhinted(settings, "", { method: "GET", path: "/" });
  const request = named ? dialectOf(endpoint).route(settings, "", named) : home;
  const usual = request && (await ask(stage, { ...request, purpose: "usual" }));
  return request && usual && usual.outcome === "complete" && (usual.status ?? 0) < 500 ? request : probe;
}

async function finish(call: Call): Promise<void> {
  await within(ANSWER_LIMIT_MS, call.ended);
  call.close("abandoned");
}

async function sendOnNewConnections(
  stage: Stage,
  request: Request,
  isRouted: () => boolean,
  intervalMs: number,
): Promise<void> {
  const waiting = new Set<Promise<unknown>>();
  const beganAt = performance.now();
  while (isRouted()) {
    if (waiting.size < MOST_WAITING) {
      const done: Promise<unknown> = finish(send(stage, { ...request, purpose: ROUTED }).call).then(() =>
        waiting.delete(done),
      );
      waiting.add(done);
    }
    // Slowing down bounds the timeline of a long rollout.
    await within(intervalMs * Math.max(1, (performance.now() - beganAt) / 20_000), stage.over);
  }
  await Promise.all(waiting);
}

/** As a proxy's pool does, it tries again on a new connection when a request crosses an idle close. */
async function sendOnKeptConnection(
  stage: Stage,
  request: Request,
  isRouted: () => boolean,
  offsetMs: number,
): Promise<void> {
  let connection: Connection | undefined;
  await within(offsetMs, stage.over);
  while (isRouted()) {
    const isKept = connection?.call.isOpen === true;
    connection =
      connection && isKept ? connection : openConnection(stage, connectionInfo("pool", "a pooled connection"));
    const { call } = sendHttp1(stage, { ...request, purpose: isKept ? ROUTED_KEPT : ROUTED }, connection);
    await finish(call);
    if (!(isKept && call.outcome === "cut")) await within(KEPT_CONNECTIONS * INTERVAL_MS, stage.over);
  }
  connection?.call.close("abandoned");
}

function routing(id: string, isRollout: boolean): Scenario {
  return {
    id,
    isRollout,
    endsEarly: true,
    async prepare(stage) {
      const request = await chooseRequest(stage);
      let routedUntil = Infinity;
      const isRouted = (): boolean => !stage.isOver() && performance.now() < routedUntil;
      const pools =
        stage.endpoint.protocol === "http/1.1"
          ? Array.from({ length: KEPT_CONNECTIONS }, (_, index) =>
              sendOnKeptConnection(stage, request, isRouted, index * INTERVAL_MS),
            )
          : [];
      await within(KEPT_CONNECTIONS * INTERVAL_MS, stage.over);
      const stopAt = performance.now();
      return async () => {
        if (!isRollout) routedUntil = stopAt + stage.settings.routingLagMs - EDGE_MS;
        await Promise.all([
          ...pools,
          sendOnNewConnections(stage, request, isRouted, isRollout ? ROLLOUT_INTERVAL_MS : INTERVAL_MS),
        ]);
      };
    },
  };
}

/** Traffic keeps coming, on new and kept connections, for the routing lag after the stop begins. */
export const lagging: Scenario = routing("routing-lag", false);

/** The same traffic through the platform's own routing, while it replaces every copy. It has the cluster to itself. */
export const rollingUpdate: Scenario = { ...routing(ROLLING_UPDATE, true), exclusive: true };
