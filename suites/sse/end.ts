import { connectionRule } from "../http/connection-rule.ts";
import { exchangesOf } from "../model/exchanges.ts";
import { inconclusive, notFound, notRecorded, pass, stopIn, timelineOf } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { sinceSignal } from "../model/stop.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { OCCUPANTS, splitSuspect } from "../traffic/occupancy.ts";
import { hinted, type Request, unhinted } from "../traffic/request.ts";
import { describeNoStream, judgeEnding, openEventStream, streamCauses, streamsIn } from "./stream.ts";

const USUAL_PATHS = ["/events", "/sse", "/stream", "/api/events", "/api/sse", "/api/stream"];

export function streamCandidates(settings: Settings): Request[] {
  return settings.hints.sse
    ? [hinted(settings, "sse", settings.hints.sse)]
    : USUAL_PATHS.map((path) => unhinted(settings, "sse", { method: "GET", path }));
}

const openStream: Scenario = {
  id: "sse",
  opens: ["sse"],
  shares: OCCUPANTS,
  async prepare(stage) {
    const { settings } = stage;
    if (stage.endpoint.protocol === "grpc" && !settings.hints.sse) return undefined;
    const watch = await listenerWatch(stage);
    await Promise.all(streamCandidates(settings).map((request) => openEventStream(stage, request)));
    return async () => watch.start();
  },
};

export const sseEnd = connectionRule({
  id: "sse/end",
  requirement: "Open server-sent event streams are ended in protocol.",
  method:
    "gskit opens a stream on the --sse route, or on a usual path. It is a warning when the stream is cut, or is held until the server's own deadline.",
  causes: streamCauses,
  scenarios: () => [openStream],
  followUp: (evidence) => splitSuspect(evidence, openStream, "sse"),

  judge(evidence) {
    const timeline = timelineOf(evidence, openStream);
    if (!timeline) return notRecorded;
    const stop = stopIn(evidence, openStream);
    const streams = streamsIn(stop, "sse");
    const [first] = streams;
    if (!stop || !first) {
      const [attempt] = exchangesOf(timeline, "sse");
      return evidence.settings.hints.sse
        ? inconclusive(`--sse ${attempt?.path} ${describeNoStream(attempt)}.`)
        : notFound("SSE", "No event stream was found on the usual paths. Name one with --sse PATH.");
    }
    const ended = `The stream on ${first.path} was ended ${sinceSignal(stop, first.endedAt)}.`;
    return { ...(judgeEnding(evidence, stop, streams) ?? pass(ended)), found: `SSE on ${first.path}` };
  },
});
