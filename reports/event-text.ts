import { type Event, type EventOf, eventsOf, firstEvent } from "../suites/model/events.ts";
import { nameOf } from "../suites/model/exchanges.ts";
import type { Run } from "../suites/model/result.ts";
import { ROLLING_UPDATE } from "../suites/model/rule.ts";
import { formatBytes } from "../suites/model/words.ts";

function describeEnd({ outcome, bytes, text, exchange }: EventOf<"end">, run: Run): string {
  const status = eventsOf(run, "response").find((response) => response.exchange === exchange)?.status;
  const isConnection = eventsOf(run, "request").some(
    (request) => request.exchange === exchange && request.method === "",
  );
  if (isConnection && outcome !== "abandoned") return "closed";
  if (outcome === "complete") return status === 101 ? "closed" : `complete: ${status}, ${formatBytes(bytes)}`;
  if (outcome === "abandoned") return "still open when gskit hung up";
  if (outcome === "refused") return "refused";
  const progress =
    status === undefined ? "with no response" : status === 101 ? "with no Close frame" : `after ${formatBytes(bytes)}`;
  return `cut ${progress}${text ? ` (${text})` : ""}`;
}

/** One event in a few words. */
export function describeEvent(event: Event, run: Run): string {
  const request = "exchange" in event && eventsOf(run, "request").find(({ exchange }) => exchange === event.exchange);
  const name = request ? nameOf(request) : "";
  switch (event.type) {
    case "signal":
      if (run.scenario === ROLLING_UPDATE) return "the rolling update begins";
      return firstEvent(run, "hook-ended") && event === firstEvent(run, "signal")
        ? "the stop begins, with its hook"
        : `${event.signal} sent`;
    case "stalled":
      return `${event.who === "gskit" ? "gskit" : "the engine"} stalls`;
    case "grace-expired":
      return "the grace period ends: SIGKILL";
    case "exit":
      if (run.scenario === ROLLING_UPDATE) return "the last old pod is gone";
      return `exit with status ${event.status}`;
    case "hook-ended":
      return "the hook ends, and the signal is sent";
    case "paused":
      return "its dependencies are paused";
    case "resumed":
      return "its dependencies are resumed";
    case "milestone":
      if (event.stream) return `log: ${event.text}`;
      return event.name.startsWith("job-")
        ? event.name.replace("job-", "the job ").replace("sent", "is sent")
        : (event.text ?? event.name);
    case "frozen":
      return "the server is frozen, so that it cannot exit";
    case "request":
      return `${name} begins`;
    case "connected":
      return `${name} is connected`;
    case "released":
      return `${name} is sent in full`;
    case "response":
      return `${name} gets ${event.status}`;
    case "streaming":
      return `${name} is streaming`;
    case "goodbye":
      return `${name} is told to leave: ${[event.code, event.text].filter(Boolean).join(" ")}`;
    case "end":
      return `${name} is ${describeEnd(event, run)}`;
    case "log":
      return `log: ${event.text}`;
    default:
      return event.type;
  }
}
