import { type Exchange, openAtSignal } from "../model/exchanges.ts";
import { type Evidence, type Verdict, warn } from "../model/rule.ts";
import type { Wire } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { within } from "../model/waiting.ts";
import { formatDuration } from "../model/words.ts";
import type { Call } from "../traffic/call.ts";
import { holderAmong, judgeHolder } from "../traffic/occupancy.ts";
import { type Request, withHeaders } from "../traffic/request.ts";
import { send } from "../traffic/send.ts";

const EVENT_STREAM = "text/event-stream";
/** Some servers send no head until their first event. */
const HEAD_LIMIT_MS = 2500;

export const streamCauses = {
  endless: {
    cause: "Nothing tells the stream's handler to stop, and the drain waits for it like any other request.",
    fix: "When the drain begins, signal every streaming handler (a context, an event or a set of open responses) and end its response.",
  },
  cut: {
    cause: "The stream's connection is destroyed, or dies with the process, before the response is ended.",
    fix: "End each open response when the drain begins, so that clients see a whole stream and reconnect.",
  },
};

/** Sends a request, and keeps it open only if the answer is an event stream. */
export async function openEventStream(stage: Wire, request: Request, onBody?: Call["onBody"]): Promise<Call> {
  const { call } = send(
    stage,
    withHeaders(request, { accept: request.body ? `application/json, ${EVENT_STREAM}` : EVENT_STREAM }),
  );
  if (onBody) call.onBody = onBody;
  await within(HEAD_LIMIT_MS, call.answered);
  if (call.status === 200 && call.headers["content-type"]?.toLowerCase().includes(EVENT_STREAM)) call.onStreaming();
  else {
    if (call.status !== undefined) await within(250, call.ended);
    call.close("abandoned");
  }
  return call;
}

export function streamsIn(stop: Stop | undefined, purpose: string): Exchange[] {
  return stop ? openAtSignal(stop.timeline, purpose).filter(({ isStream }) => isStream) : [];
}

/** What is wrong with how these streams ended, if anything is. */
export function judgeEnding(
  evidence: Evidence,
  stop: Stop,
  streams: readonly Exchange[],
): Verdict<keyof typeof streamCauses> | undefined {
  const holder = holderAmong(evidence, stop, streams);
  if (holder) return judgeHolder(stop, holder, "endless");
  const cut = streams.find(({ outcome }) => outcome !== "complete");
  if (!cut) return undefined;
  const summary = `The stream on ${cut.path} was cut, not ended, ${sinceSignal(stop, cut.endedAt)}.`;
  return warn("cut", summary, proofOf(stop, cut));
}

/** Why a hinted route gave no open stream. */
export function describeNoStream(attempt: Exchange | undefined): string {
  if (attempt?.status === undefined)
    return `sends no response head in ${formatDuration(HEAD_LIMIT_MS)}. A stream has to flush its head at once`;
  if (attempt.isStream) return "ends its stream before the signal";
  return attempt.status === 200 ? `answers 200, but not with ${EVENT_STREAM}` : `answers ${attempt.status}`;
}
