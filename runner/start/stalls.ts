import { type EventOf, eventsOf, firstEvent, type Recorder, type Timeline } from "../../suites/model/events.ts";
import { formatDuration } from "../../suites/model/words.ts";

const TICK_MS = 50;
/** The rules' margins absorb less than this. */
const STALL_MS = 450;

/** Records each time that gskit itself gets no turn to run, until the function that it returns is called. */
export function watchForStalls(record: Recorder): () => void {
  let lastAt = performance.now();
  const look = (): void => {
    const forMs = Math.round(performance.now() - lastAt - TICK_MS);
    if (forMs > STALL_MS) record({ type: "stalled", who: "gskit", forMs });
    lastAt = performance.now();
  };
  const looking = setInterval(look, TICK_MS).unref();
  return () => {
    look();
    clearInterval(looking);
  };
}

/** A stall that may have moved the times of a stop. One that ended while the target booted did no harm. */
export function stallIn(timeline: Timeline): EventOf<"stalled"> | undefined {
  const signalAt = firstEvent(timeline, "signal")?.at ?? Infinity;
  return eventsOf(timeline, "stalled").find(({ at }) => at > signalAt - TICK_MS);
}

export function describeStall({ who, forMs }: EventOf<"stalled">): string {
  return who === "gskit"
    ? `gskit itself could not run for ${formatDuration(forMs)}`
    : `the engine did not answer for over ${formatDuration(forMs)}`;
}
