import { connectionRule } from "../http/connection-rule.ts";
import type { Timeline } from "../model/events.ts";
import { exchangesOf, nameOf } from "../model/exchanges.ts";
import { inconclusive, notFound, notRecorded, pass, stopIn, timelineOf, type Verdict, warn } from "../model/rule.ts";
import { proofOf } from "../model/stop.ts";
import { capitalise } from "../model/words.ts";
import { describeNoStream, judgeEnding, streamCauses, streamsIn } from "../sse/stream.ts";
import { splitSuspect } from "../traffic/occupancy.ts";
import { LISTEN_LABEL, openStreams } from "./scenario.ts";

const causes = {
  endless: {
    cause:
      "The HTTP server's drain waits for each client's stream, and nothing closes the MCP transports that own them.",
    fix: "When the drain begins, close every MCP transport or handler, and only then wait for the HTTP server.",
  },
  cut: streamCauses.cut,
  unanswered: {
    cause: "The stream is ended with no response to subscriptions/listen, which clients take for a lost connection.",
    fix: 'Answer each open subscription with a result of type "complete" before ending its stream.',
  },
};

function explainAbsence(timeline: Timeline, isHinted: boolean): Verdict<never> {
  const attempt = exchangesOf(timeline, "mcp").at(-1);
  const speaksMcp = exchangesOf(timeline, "mcp-handshake").length > 1;
  const problem = speaksMcp
    ? `speaks MCP but keeps no stream open: GET ${describeNoStream(attempt)}`
    : describeNoStream(attempt);
  if (isHinted) return inconclusive(`--mcp ${attempt?.path} ${problem}.`);
  return notFound(
    "MCP",
    speaksMcp ? `${attempt?.path} ${problem}.` : "No MCP endpoint was found. Name one with --mcp PATH.",
  );
}

export const mcpEnd = connectionRule<keyof typeof causes>({
  id: "mcp/end",
  requirement: "Open MCP streams, over Streamable HTTP, are ended in protocol.",
  method:
    "gskit opens subscriptions/listen (2026-07-28) and a session's GET stream (2025-11-25), whichever the server offers. It is a warning when a stream is cut, is held until the server's own deadline, or is a subscription that gets no result.",
  causes,
  scenarios: () => [openStreams],
  followUp: (evidence) => splitSuspect(evidence, openStreams, "mcp"),

  judge(evidence) {
    const timeline = timelineOf(evidence, openStreams);
    if (!timeline) return notRecorded;
    const stop = stopIn(evidence, openStreams);
    const streams = streamsIn(stop, "mcp");
    if (!stop || !streams[0]) return explainAbsence(timeline, evidence.settings.hints.mcp !== undefined);

    const silent = streams.find(({ label, goodbye }) => label === LISTEN_LABEL && !goodbye);
    const verdict =
      judgeEnding(evidence, stop, streams) ??
      (silent && warn("unanswered", "The subscription's stream ended with no result.", proofOf(stop, silent))) ??
      pass(`${capitalise(streams.map(nameOf).join(" and "))} ended in protocol.`);
    return { ...verdict, found: `MCP on ${streams[0].path}` };
  },
});
