import { within } from "../../model/waiting.ts";
import type { Fault } from "../scene.ts";

/** The traffic runs for longer first, up to just past the usual 5 s keep-alive timeout. */
export const oldConnections: Fault = {
  kind: "old-connections",
  chance: 0.08,
  whyNot: ({ survey }) => !survey && "it has no port",
  draw: (random) => random.scaled(1000, 6000),
  before: async (stage, ms) => void (await within(ms, stage.over)),
};
