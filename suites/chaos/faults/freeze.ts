import { within } from "../../model/waiting.ts";
import { type Fault, mark } from "../scene.ts";

/** The target stands still while requests and the signal pile up, and then meets them all at once. */
export const freeze: Fault = {
  kind: "freeze",
  chance: 0.25,
  whyNot: ({ driver }) => !driver.can.freeze && "it cannot be signalled while frozen",
  draw: (random) => random.between(30, 300),
  async before(stage, ms) {
    mark(stage, "freeze", "it is frozen");
    await stage.target.setFrozen(true);
    await within(ms, stage.over);
  },
  async after(stage) {
    await stage.target.setFrozen(false);
    mark(stage, "thaw", "it is thawed");
  },
};
