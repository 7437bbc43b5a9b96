import type { Timeline } from "../../suites/model/events.ts";
import { exchangesOf, nameOf } from "../../suites/model/exchanges.ts";
import type { Stage } from "../../suites/model/scenario.ts";
import { within } from "../../suites/model/waiting.ts";
import { dialectOf } from "../../suites/traffic/dialect.ts";
import { glance } from "../../suites/traffic/usual.ts";

/** Longer than any platform usually takes to report an exit. */
const REPORT_MS = 2500;

/**
 * A crash shows on the wire before it is reported, and would then pass for a reaction to the signal. So after a
 * broken connection, this waits until the server answers again or has exited.
 */
export async function awaitSignOfLife(stage: Stage, { events }: Pick<Timeline, "events">): Promise<void> {
  const last = events.findLast(({ type }) => type === "response" || type === "end");
  if (last?.type !== "end" || (last.outcome !== "cut" && last.outcome !== "refused")) return;
  const { endpoint, settings } = stage;
  const wire = { endpoint, settings, record: (): void => {}, enlist: stage.enlist.bind(stage) };
  const call = glance(wire, dialectOf(endpoint).unused(settings, ""));
  const answered = call.ended.then(() => (call.status === undefined ? stage.over : undefined));
  await within(REPORT_MS, Promise.race([answered, stage.over]));
  call.close("abandoned");
}

/** The request that may have brought a server down. */
export function lastStraw({ events }: Pick<Timeline, "events">): string | undefined {
  const answeredAt = events.findLast(({ type }) => type === "response")?.at ?? Infinity;
  const cut = exchangesOf({ events }).find(({ outcome, beganAt }) => outcome === "cut" && beganAt >= answeredAt);
  return cut && nameOf(cut);
}
