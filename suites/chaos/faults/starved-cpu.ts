import { within } from "../../model/waiting.ts";
import { type Fault, mark } from "../scene.ts";

/** The target gets a sliver of one core, as under a tight limit or on a crowded node. */
export const starvedCpu: Fault = {
  kind: "starved-cpu",
  chance: 0.15,
  whyNot: ({ driver }) => !driver.can.limitCpu && "its CPU cannot be limited",
  draw: (random) => random.between(5, 25),
  async before(stage, percent) {
    await stage.target.limitCpu?.(percent / 100);
    mark(stage, "starved-cpu", `it is limited to ${percent}% of a core`);
    await within(200, stage.over);
  },
};
