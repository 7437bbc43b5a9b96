import { within } from "../../model/waiting.ts";
import { send } from "../../traffic/send.ts";
import type { Client } from "../scene.ts";
import type { Known } from "../survey.ts";
import { pickHeld } from "./exchange.ts";
import { NO_HOLD } from "./slow.ts";

/** Hangs up in the middle of a request, as a user who closes the tab does. */
export const vanishing: Client = {
  kind: "vanishing",
  chance: 0.3,
  most: 4,
  whyNot: ({ held }) => held.length === 0 && NO_HOLD,
  async run(scene, { pauseMs }, random) {
    const { book, stage } = scene;
    while (scene.isLive()) {
      const known = pickHeld(scene, random) as Known;
      book.begun += 1;
      const { call } = send(book.wire, known.make(stage));
      await within(random.between(20, 150), call.ended);
      call.close("abandoned");
      book.tally.add(call.outcome === "refused" ? "connection" : "induced", call.beganAt);
      if (call.outcome !== "abandoned" && book.isStopping) return;
      // What it leaves behind in a slow handler must not pile up faster than the server can finish it.
      await scene.pause(Math.max(pauseMs, known.tookMs / 2));
    }
  },
};
