import { firstEvent, type Timeline } from "../suites/model/events.ts";
import type { Settings } from "../suites/model/settings.ts";

function doubtAbout(status: number, { readyPath }: Settings): string | undefined {
  if (status === 400 || status === 421)
    return "The server may not accept `Host: localhost`. Set another with --header.";
  if (status === 401 || status === 403 || (status >= 300 && status < 400)) {
    return "That may be a login wall in front of the application. To get past it, name a route with --slow and add --header.";
  }
  return readyPath && status >= 400 ? "Check --ready." : undefined;
}

/** What a reader should know about the port and the answer that the verdict rests on. */
export function readinessNotes(timelines: readonly Timeline[], settings: Settings): string[] {
  const ready = timelines.map((timeline) => firstEvent(timeline, "ready")).find(Boolean);
  if (!ready) return [];
  const { port, otherPorts, path, status } = ready;
  const doubt = ready.protocol === "grpc" ? undefined : doubtAbout(status, settings);
  return [
    ...(otherPorts.length > 0
      ? [`Port ${port} was chosen, and ${otherPorts.join(" and ")} also answered. Use --port to test another.`]
      : []),
    ...(doubt ? [`GET ${path} only answered ${status}. ${doubt}`] : []),
  ];
}
