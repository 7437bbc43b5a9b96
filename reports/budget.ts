import type { StopMarks } from "../suites/model/result.ts";

export interface Spell {
  /** `delay` is serving as usual, `drain` is finishing connections, and `cleanup` is what follows the last of those. */
  readonly name: "hook" | "delay" | "drain" | "cleanup" | "margin";
  readonly ms: number;
}

/** How the time from the start of a stop to the end of its grace period was spent. */
export function budgetOf({
  beganAt,
  hookEndedAt,
  listenerClosedAt,
  drainedAt,
  endedAt,
  graceEndsAt,
}: StopMarks): Spell[] {
  const ends: [Spell["name"], number | undefined][] = [
    ["hook", hookEndedAt],
    ["delay", listenerClosedAt ?? beganAt],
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
