import type { PlannedClients } from "../../model/chaos.ts";
import { send } from "../../traffic/send.ts";
import type { Random } from "../random.ts";
import type { Client, Scene } from "../scene.ts";
import type { Known } from "../survey.ts";
import { exchange } from "./exchange.ts";
import { sendQuickly } from "./pooled.ts";

const NO_ROUTE = "no route answers below 500";

async function reconnecting(scene: Scene, { pauseMs }: PlannedClients, random: Random): Promise<void> {
  const known = scene.survey.quick as Known;
  if (scene.survey.isHttp1) return sendQuickly(scene, known, pauseMs, true);
  while (
    scene.isLive() &&
    (await exchange(scene, known, "on-new", random, (request) => send(scene.book.wire, request)))
  )
    await scene.pause(pauseMs);
}

/** A connection for each request, as a balancer with no pool makes. */
export const newConnections: Client = {
  kind: "new",
  chance: 0.6,
  most: 8,
  isQuick: true,
  whyNot: ({ quick }) => !quick && NO_ROUTE,
  run: reconnecting,
};

/** One connection in constant use. */
export const keptAlive: Client = {
  kind: "keep-alive",
  chance: 0.6,
  most: 32,
  isQuick: true,
  whyNot: ({ quick, isHttp1 }) => (isHttp1 ? !quick && NO_ROUTE : "it does not speak HTTP/1.1"),
  run: (scene, { pauseMs }) => sendQuickly(scene, scene.survey.quick as Known, pauseMs, false),
};

/** A pooled connection that is seldom used, so that a request may cross its close. */
export const idle: Client = {
  ...keptAlive,
  kind: "idle",
  chance: 0.3,
  most: 16,
  run: (scene, { pauseMs }, random) =>
    sendQuickly(scene, scene.survey.quick as Known, pauseMs + random.scaled(100, 6000), false),
};
