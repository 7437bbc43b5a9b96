import { within } from "../../model/waiting.ts";
import type { Fault } from "../scene.ts";

/** The stop signal comes several more times, as from a wrapper that forwards what the platform also sends. */
export const signalBurst: Fault = {
  kind: "signal-burst",
  chance: 0.12,
  whyNot: ({ repeatsSignals }) => !repeatsSignals && "the platform sends one signal",
  draw: (random) => random.between(1, 5),
  async after(stage, amount) {
    for (let sent = 0; sent < amount && !stage.isOver(); sent++) {
      await stage.signal(stage.settings.stopSignal);
      await within(10 * sent, stage.over);
    }
  },
};
