import type { Watchers } from "../context.ts";
import { watchForInterruption } from "./interruption.ts";
import { openProgress } from "./progress.ts";

/** Does some work with its progress on standard error, until it ends or Ctrl-C aborts it. */
export async function watched<T>(work: (watchers: Watchers, clearProgress: () => void) => Promise<T>): Promise<T> {
  const signal = watchForInterruption();
  const progress = await openProgress(process.stderr);
  signal.addEventListener("abort", () =>
    progress.show({ type: "activity", key: "stop", text: "cleaning up; interrupt again to leave at once" }),
  );
  return work({ signal, onProgress: progress.show }, progress.clear).finally(progress.close);
}
