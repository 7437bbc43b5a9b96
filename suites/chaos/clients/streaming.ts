import { openEventStream } from "../../sse/stream.ts";
import { openSocket } from "../../websocket/client.ts";
import type { Client } from "../scene.ts";

export const websocket: Client = {
  kind: "websocket",
  chance: 0.4,
  most: 32,
  whyNot: ({ socket }) => !socket && "no WebSocket was found (add --ws)",
  async run({ stage, survey }) {
    if (survey.socket) await openSocket(stage, { ...survey.socket(stage), purpose: "websocket" });
  },
};

export const stream: Client = {
  kind: "stream",
  chance: 0.25,
  most: 8,
  whyNot: (survey) => !survey.stream && "no event stream was found (add --sse)",
  async run({ stage, survey }) {
    if (survey.stream) await openEventStream(stage, survey.stream(stage));
  },
};
