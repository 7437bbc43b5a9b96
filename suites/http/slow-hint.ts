import { durationOf, exchangesOf } from "../model/exchanges.ts";
import { type Evidence, timelineOf } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import { formatDuration } from "../model/words.ts";
import { dialectOf } from "../traffic/dialect.ts";
import { ask, habitsOf, SLOW_ENOUGH_MS } from "../traffic/usual.ts";

function askSlowRoute(id: string, times: number): Scenario {
  return {
    id,
    endsEarly: true,
    async prepare(stage) {
      const { settings } = stage;
      await habitsOf(stage);
      const request =
        settings.hints.slow && dialectOf(stage.endpoint).route(settings, "usual-slow", settings.hints.slow);
      if (request) await Promise.all(Array.from({ length: times }, () => ask(stage, request, settings.graceMs)));
      return undefined;
    },
  };
}

/** Learns how the slow route answers undisturbed, in a start that a route that never answers cannot harm. */
export const usualSlow: Scenario = { ...askSlowRoute("usual-slow", 1), shares: "second-signal" };

/** Before a changed answer is blamed on the shutdown, shows whether the route's answers vary anyway. */
export const slowVariety: Scenario = askSlowRoute("slow-variety", 8);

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
  if ((usual.status ?? 0) >= 400)
    return `${hint} answers ${usual.status}. Check the path, the method and --header${usual.status === 404 ? ", or add --ready PATH if its routes load late" : ""}.`;
  if (durationOf(usual) < SLOW_ENOUGH_MS)
    return `${hint} is not slow: it answers ${usual.status} in ${took}, and needs 500 ms or more.`;
  if (durationOf(usual) > shutdownTimeoutMs)
    return `${hint} takes ${took}, longer than --shutdown-timeout lets it live.`;
  return undefined;
}
