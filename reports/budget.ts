import { exchangesOf } from "../suites/model/exchanges.ts";
import type { Run } from "../suites/model/result.ts";

export interface Spell {
  /** `delay` is serving as usual, `drain` is finishing connections, and `cleanup` is what follows the last of those. */
  readonly name: "hook" | "delay" | "drain" | "cleanup" | "margin";
  readonly ms: number;
}

/** How the time from the start of a stop to the end of its grace period was spent. */
export function budgetOf(run: Run): Spell[] {
  if (!run.stop) return [];
  const { beganAt, hookEndedAt, listenerClosedAt, drainedAt, endedAt, graceEndsAt } = run.stop;
  // A server that answered probes and never turned one away was serving to the end, not draining.
  const wasServing = exchangesOf(run, "probe").some(({ status }) => status !== undefined);
  const ends: [Spell["name"], number | undefined][] = [
    ["hook", hookEndedAt],
    ["delay", listenerClosedAt ?? (wasServing ? endedAt : beganAt)],
    ["drain", drainedAt],
    ["cleanup", endedAt],
    ["margin", graceEndsAt],
  ];
  let from = beganAt;
  return ends.flatMap(([name, end]) => {
    if (end === undefined) return [];
    const ms = Math.max(0, end - from);
    from += ms;
    return [{ name, ms }];
  });
}
