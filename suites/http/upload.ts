import { type Exchange, exchangesOf, nameOf, openAtSignal } from "../model/exchanges.ts";
import {
  type Evidence,
  fail,
  inconclusive,
  notFound,
  notRecorded,
  pass,
  stopIn,
  timelineOf,
  type Verdict,
} from "../model/rule.ts";
import { alone, type Scenario, type Stage } from "../model/scenario.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { capitalise } from "../model/words.ts";
import { harmTo } from "../traffic/harm.ts";
import { type Held, holdBody, tryHold } from "../traffic/hold.ts";
import { isShared } from "../traffic/occupancy.ts";
import { hinted, withHeaders } from "../traffic/request.ts";
import { releaseInTurn, TURNS } from "../traffic/turns.ts";
import { ask, habitsOf, usualFor } from "../traffic/usual.ts";
import { connectionRule } from "./connection-rule.ts";

const FILLER = Buffer.alloc(64 * 1024, "x");

const causes = {
  dropped: {
    cause: "A request counts as in flight only once its body is in, or the server stops reading when the drain begins.",
    fix: "Count a request from its first byte, before any body parser, and keep reading from open connections until they finish.",
  },
  rejected: {
    cause:
      "The check that turns new requests away runs after the body is read, or the handler's context was cancelled.",
    fix: "Decide whether to take a request when its head arrives, and let those already accepted finish.",
  },
};

async function holdUpload(stage: Stage): Promise<Held | undefined> {
  const { settings } = stage;
  if (!settings.hints.upload) return stage.endpoint.protocol === "grpc" ? undefined : holdBody(stage, "upload");
  const route = hinted(settings, "usual-upload", settings.hints.upload);
  const request = route.body
    ? route
    : { ...withHeaders(route, { "content-type": "application/octet-stream", ...settings.headers }), body: FILLER };
  const { status = Infinity } = await ask(stage, request);
  return status < 400
    ? tryHold(stage, { ...request, purpose: "upload", hold: "half-body", label: `a half-sent ${nameOf(request)}` })
    : undefined;
}

/** A body is half sent at the signal, and is the last work to finish. */
const halfSentUpload: Scenario = {
  id: "upload",
  opens: ["upload"],
  shares: "work",
  // Before the slow route, which has no time to wait for it.
  order: -1,
  async prepare(stage) {
    await habitsOf(stage);
    const held = await holdUpload(stage);
    // A server with one worker could take nothing else, so there the upload gets a start of its own.
    if (held && !held.witnessed && !stage.isAlone) {
      held.release();
      await held.call.ended;
    }
    return held?.call.isOpen ? releaseInTurn(stage, TURNS.upload, [held]) : undefined;
  },
};

function explainAbsence(evidence: Evidence): Verdict<never> {
  const { upload } = evidence.settings.hints;
  if (!upload)
    return notFound("uploads", "No half-sent body could be held. Name a route that reads one with --upload PATH.");
  const [usual] = evidence.timelines.flatMap((timeline) => exchangesOf(timeline, "usual-upload"));
  const problem =
    usual?.status === undefined
      ? "gives no answer"
      : usual.status >= 400
        ? `answers ${usual.status}`
        : "answers before it has read the body";
  return inconclusive(`--upload ${usual?.path} ${problem}. Check the path, the method, --body and --header.`);
}

function judgeUpload(evidence: Evidence, stop: Stop, upload: Exchange): Verdict<keyof typeof causes> {
  const name = capitalise(nameOf(upload));
  const when = sinceSignal(stop, upload.endedAt);
  const proof = proofOf(stop, upload);
  switch (harmTo(evidence, stop, upload)) {
    case "none":
      return pass(`${name} got its usual ${upload.status}, ${when}.`);
    case "excused":
      return inconclusive(`${name} ended ${when}, before gskit could finish it, perhaps by a read timeout.`);
    case "cut":
    case "unanswered":
      return fail("dropped", `${name} was cut off ${when}.`, proof);
    default:
      return fail(
        "rejected",
        `${name} got ${upload.status} in place of its usual ${usualFor(evidence, upload)?.status}.`,
        proof,
      );
  }
}

function judge(evidence: Evidence): Verdict<keyof typeof causes> {
  const stop = stopIn(evidence, halfSentUpload);
  const [upload] = stop ? openAtSignal(stop.timeline, "upload") : [];
  if (stop && upload) return judgeUpload(evidence, stop, upload);
  return timelineOf(evidence, halfSentUpload) ? explainAbsence(evidence) : notRecorded;
}

export const upload = connectionRule({
  id: "http/upload",
  requirement: "A request body that is half sent at the signal is still accepted.",
  method:
    "gskit sends half of a body to the --upload route, or else to an unused path, and sends the rest once the listener has closed and all other work is done.",
  causes,
  scenarios: () => [halfSentUpload],
  followUp(evidence) {
    const stop = stopIn(evidence, halfSentUpload);
    const wasHeld =
      stop &&
      exchangesOf(stop.timeline, "upload").some(
        (each) => each.releasedAt !== undefined || each.endedAt > stop.signal.at,
      );
    return wasHeld && isShared(stop) && judge(evidence).status !== "pass" ? [alone(halfSentUpload)] : [];
  },
  judge,
});
