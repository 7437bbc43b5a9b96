import { LEAST_GRACE_MS } from "../../../suites/model/profiles.ts";
import type { Target } from "../../../suites/model/target.ts";
import { performAll, type Subject } from "./action.ts";
import type { Blueprint } from "./blueprint.ts";

export type PreStop = Pick<Blueprint, "preStop" | "hookBudget">;

/** Runs the hooks that come before the stop signal, and works out what they leave of the grace period. */
export async function runPreStop(
  { preStop, hookBudget }: PreStop,
  subject: Subject,
  patienceMs: number,
): ReturnType<NonNullable<Target["preStop"]>> {
  const beganAt = performance.now();
  const text = await performAll(preStop, subject, hookBudget ? hookBudget.graceMs - hookBudget.skippedMs : patienceMs);
  if (!hookBudget) return { text };
  const tookMs = performance.now() - beganAt;
  // A hook that failed at once never got to sleep.
  const skippedMs = text && tookMs < 1000 ? 0 : hookBudget.skippedMs;
  // The kubelet counts whole seconds, and always leaves two.
  const leftMs = Math.max(LEAST_GRACE_MS, hookBudget.graceMs - 1000 * Math.floor((tookMs + skippedMs + 5) / 1000));
  return { text, leftMs, ...(skippedMs > 0 && { skippedMs }) };
}
