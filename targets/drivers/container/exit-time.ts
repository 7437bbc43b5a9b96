import type { ContainerInspectInfo } from "dockerode";

/** An engine usually reports an exit well within this, and the rules allow for that. */
const USUAL_LAG_MS = 300;

/** The `performance.now()` before the engine was asked to start a container, and after it had. */
export interface StartWindow {
  readonly from: number;
  readonly to: number;
}

/**
 * When an exit would usually have been reported. With its disk busy, an engine can take seconds longer, but it still
 * knows the time. Its clock may have drifted since `clockOriginMs` was read, so the start bounds the answer.
 */
export function usualReportAt(
  { StartedAt, FinishedAt }: Pick<ContainerInspectInfo["State"], "StartedAt" | "FinishedAt">,
  start: StartWindow,
  clockOriginMs: number,
): number {
  const [beganAt, endedAt] = [Date.parse(StartedAt), Date.parse(FinishedAt)];
  if (!(endedAt > beganAt)) return Infinity;
  const startedAt = Math.min(Math.max(beganAt - clockOriginMs, start.from), start.to);
  return startedAt + endedAt - beganAt + USUAL_LAG_MS;
}
