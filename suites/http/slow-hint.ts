import { durationOf, exchangesOf } from "../model/exchanges.ts";
import { type Evidence, timelineOf } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { formatDuration } from "../model/words.ts";
import { hinted } from "../traffic/request.ts";
import { ask, habitsOf } from "../traffic/usual.ts";

/** Anything quicker may finish by luck on a server that waits for nothing. */
const SLOW_ENOUGH_MS = 450;

/** Learns how the slow route answers when nothing disturbs it. */
export const usualSlow: Scenario = {
  id: "usual-slow",
  // That start is short, and a route that never answers does no harm to it.
  shares: "second-signal",
  endsEarly: true,
  async prepare(stage) {
    const { settings } = stage;
    await habitsOf(stage);
    if (settings.hints.slow) await ask(stage, hinted(settings, "usual-slow", settings.hints.slow), settings.graceMs);
    return undefined;
  },
};

/** Why `--slow` cannot be used, if it cannot. */
export function slowHintProblem(evidence: Evidence): string | undefined {
  const { hints, graceMs, shutdownTimeoutMs = Infinity } = evidence.settings;
  const timeline = timelineOf(evidence, usualSlow);
  const usual = timeline && exchangesOf(timeline, "usual-slow")[0];
  if (!hints.slow || !usual) return undefined;

  const hint = `--slow ${usual.path}`;
  const took = formatDuration(durationOf(usual));
  if (usual.outcome === "abandoned") {
    return `${hint} did not finish in the ${formatDuration(graceMs)} grace period. Name a route that does; one that never answers goes in --hang.`;
  }
  if (usual.outcome !== "complete") return `${hint} gets no whole response even without a signal.`;
  if ((usual.status ?? 0) >= 400) return `${hint} answers ${usual.status}. Check the path, the method and --header.`;
  if (durationOf(usual) < SLOW_ENOUGH_MS)
    return `${hint} is not slow: it answers ${usual.status} in ${took}, and needs 500 ms or more.`;
  if (durationOf(usual) > shutdownTimeoutMs)
    return `${hint} takes ${took}, longer than --shutdown-timeout lets it live.`;
  return undefined;
}
