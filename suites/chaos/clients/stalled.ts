import { connectionInfo, openConnection } from "../../traffic/dial.ts";
import { dialectOf } from "../../traffic/dialect.ts";
import { send } from "../../traffic/send.ts";
import type { Client } from "../scene.ts";

/** Connects and goes quiet: before its first byte, inside its head, or inside its body. */
export const stalled: Client = {
  kind: "stalled",
  // Rare, since a server may rightly wait for one until its deadline.
  chance: 0.12,
  most: 3,
  whyNot: () => false,
  async run({ stage, survey }, _planned, random) {
    const body = survey.held.map(({ make }) => make(stage)).find(({ hold }) => hold === "half-body");
    const head =
      survey.isHttp1 &&
      dialectOf(stage.endpoint).weakHold(stage.settings, { ...survey.habits.probe, purpose: "half-head" });
    const request = [undefined, head, body && { ...body, purpose: "stuck" }][random.between(0, 2)];
    if (request) return void send(stage, request);
    openConnection(stage, connectionInfo("silent", "a connection that sent nothing"), "tcp").socket.resume();
  },
};
