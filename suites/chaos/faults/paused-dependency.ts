import { within } from "../../model/waiting.ts";
import { setPaused } from "../../traffic/paused.ts";
import { holdMs } from "../../traffic/turns.ts";
import type { Fault } from "../scene.ts";

/** Its dependencies stall from just before the signal until a little after it. */
export const pausedDependency: Fault = {
  kind: "paused-dependency",
  chance: 0.2,
  exclusive: true,
  whyNot: ({ settings }) => settings.dependencies.length === 0 && "it has no dependencies",
  draw: (random, settings) => random.between(1, Math.ceil(holdMs(settings) / 2)),
  async before(stage) {
    await setPaused(stage, true);
    await within(200, stage.over);
  },
  async after(stage, ms) {
    await within(ms, stage.over);
    await setPaused(stage, false);
  },
};
