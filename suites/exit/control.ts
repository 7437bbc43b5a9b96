import { exchangesOf } from "../model/exchanges.ts";
import { type Evidence, timelineOf } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { holdForEver } from "../traffic/hold.ts";

const ID = "stuck-control";

/** The stuck request again with no signal, to see whether something other than the shutdown ends it. */
export function stuckControl(livedMs: number): Scenario {
  return {
    id: ID,
    endsEarly: true,
    async prepare(stage) {
      const held = await holdForEver(stage);
      if (held) await within(livedMs + 1000, held.call.ended);
      return undefined;
    },
  };
}

export function endsWithoutSignal(evidence: Evidence): boolean {
  const timeline = timelineOf(evidence, { id: ID });
  const request = timeline && exchangesOf(timeline, "stuck").at(-1);
  return request !== undefined && request.outcome !== "abandoned";
}
