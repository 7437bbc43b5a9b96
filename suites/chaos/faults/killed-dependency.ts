import { within } from "../../model/waiting.ts";
import { type Fault, mark } from "../scene.ts";

/** One dependency dies early in the stop, as when a whole stack goes down. It is started again for the next run. */
export const killedDependency: Fault = {
  kind: "killed-dependency",
  chance: 0.06,
  exclusive: true,
  whyNot({ settings, driver }) {
    if (settings.dependencies.length === 0) return "it has no dependencies";
    return driver.info.kind === "process" && "a dependency would come back on another port";
  },
  draw: (random) => random.between(1, 200),
  async after(stage, ms) {
    const { dependencies } = stage.surroundings;
    const victim = dependencies[ms % dependencies.length];
    await within(ms, stage.over);
    if (stage.isOver() || !victim) return;
    mark(stage, "killed-dependency", `${victim.name} is killed`);
    await victim.kill();
  },
};
