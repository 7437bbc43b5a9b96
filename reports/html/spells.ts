import { exchangesOf } from "../../suites/model/exchanges.ts";
import type { Run } from "../../suites/model/result.ts";
import { budgetOf, type Spell } from "../budget.ts";

/** A run's budget. A server that answered probes and never turned one away was serving to the end, not draining. */
export function spellsOf(run: Run): Spell[] {
  const { stop } = run;
  if (!stop) return [];
  const keptServing =
    stop.listenerClosedAt === undefined && exchangesOf(run, "probe").some(({ status }) => status !== undefined);
  return budgetOf(keptServing ? { ...stop, listenerClosedAt: stop.endedAt } : stop);
}
