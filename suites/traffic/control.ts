import type { Hold } from "../model/events.ts";
import { durationOf, type Exchange, exchangesOf } from "../model/exchanges.ts";
import { type Evidence, timelineOf } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { holdForEver, SETTLE_MS } from "./hold.ts";

const ID = "stuck-control";

/** The stuck request again with no signal, to see whether something other than the shutdown ends it. */
export function stuckControl(livedMs: number): Scenario {
  return {
    id: ID,
    endsEarly: true,
    async prepare(stage) {
      const held = await holdForEver(stage);
      await within(livedMs + 1000, Promise.all(held.map(({ call }) => call.ended)));
      return undefined;
    },
  };
}

/** The same kind of request in the control, if it was held and then ended there too. */
export function endWithoutSignal(evidence: Evidence, hold: Hold | undefined): Exchange | undefined {
  const timeline = timelineOf(evidence, { id: ID });
  return (
    timeline &&
    exchangesOf(timeline, "stuck").find(
      (request) => request.hold === hold && request.outcome !== "abandoned" && durationOf(request) > SETTLE_MS,
    )
  );
}
