import { firstEvent } from "../suites/model/events.ts";
import { exchangesOf } from "../suites/model/exchanges.ts";
import type { Result, Run } from "../suites/model/result.ts";
import { ROLLING_UPDATE } from "../suites/model/rule.ts";
import { formatDuration } from "../suites/model/words.ts";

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
    return [{ name, ms: name === "hook" ? ms + (firstEvent(run, "hook-ended")?.skippedMs ?? 0) : ms }];
  });
}

/** Where traffic outlasts the start of a stop, how the longest stop spent its time. Otherwise nothing. */
export function budgetLine({ target, runs }: Result): string {
  const lengthOf = ({ stop }: Run): number => (stop && stop.ending !== "unseen" ? stop.endedAt - stop.beganAt : -1);
  const [longest] = runs
    .filter((run) => run.scenario !== ROLLING_UPDATE && lengthOf(run) >= 0)
    .toSorted((a, b) => lengthOf(b) - lengthOf(a));
  if (!longest || target.routingLagMs === 0) return "";
  const spells = budgetOf(longest).map(({ name, ms }) => `${name} ${formatDuration(ms)}`);
  return `The longest stop spent its ${formatDuration(target.graceMs)} of grace so: ${spells.join(", ")}.`;
}
