import { type Connection, connectionInfo, openConnection } from "../../traffic/dial.ts";
import { sendHttp1 } from "../../traffic/http1.ts";
import { send } from "../../traffic/send.ts";
import type { Random } from "../random.ts";
import { amountOf, type Client, type Scene } from "../scene.ts";
import type { Known } from "../survey.ts";
import { exchange, pickHeld } from "./exchange.ts";

export const NO_HOLD = "no request can be kept in flight (add --slow)";

/** Its requests share one connection for as long as the server lets them. */
function keptConnection(scene: Scene, random: Random): { ask(known: Known): Promise<boolean>; hangUp(): void } {
  const { wire } = scene.book;
  let connection: Connection | undefined;
  return {
    ask(known): Promise<boolean> {
      if (!scene.survey.isHttp1) return exchange(scene, known, "on-new", random, (request) => send(wire, request));
      const isKept = connection?.call.isOpen === true;
      const current = connection && isKept ? connection : openConnection(wire, connectionInfo("", ""));
      connection = current;
      return exchange(scene, known, isKept ? "on-kept" : "on-new", random, (request) =>
        sendHttp1(wire, request, current),
      );
    },
    hangUp: () => connection?.call.close("abandoned"),
  };
}

/** Keeps a request in flight: to the --slow route, or one whose body it takes its time over. */
export const slow: Client = {
  kind: "slow",
  chance: 0.85,
  most: 24,
  whyNot: ({ held }) => held.length === 0 && NO_HOLD,
  async run(scene, { pauseMs }, random) {
    const { ask, hangUp } = keptConnection(scene, random);
    const { quick } = scene.survey;
    for (let left = quick ? amountOf(scene.plan, "earlier-requests") : 0; left > 0 && scene.isLive(); left--)
      if (!(await ask(quick as Known))) return hangUp();
    while (scene.isLive() && (await ask(pickHeld(scene, random) as Known))) await scene.pause(pauseMs);
    hangUp();
  },
};
