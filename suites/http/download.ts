import { durationOf, type Exchange, exchangesOf, openAtSignal, outlineOf } from "../model/exchanges.ts";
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
import { alone, type Scenario } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import type { Stop } from "../model/stop.ts";
import { within } from "../model/waiting.ts";
import { formatBytes, formatDuration } from "../model/words.ts";
import { tryHold } from "../traffic/hold.ts";
import { isShared, OCCUPANTS, wasSheltered } from "../traffic/occupancy.ts";
import { hinted } from "../traffic/request.ts";
import { releaseInTurn, TURNS } from "../traffic/turns.ts";
import { ask, habitsOf } from "../traffic/usual.ts";
import { connectionRule } from "./connection-rule.ts";
import { SLOW_ENOUGH_MS } from "./slow-hint.ts";

const MIB = 1024 * 1024;

const causes = {
  cut: {
    cause:
      "A response counts as finished once the handler has written it, though most of it still waits in the process. Node's `server.close` does this from version 19.",
    fix: "Wait until each response is flushed (in Node, its `close` event) before closing its connection or exiting.",
  },
};

/** Socket buffers take this much off the server's hands. Anything smaller is sent before the signal. */
function bufferedBytes({ forwarded }: Settings): number {
  return (forwarded ? 16 : 8) * MIB;
}

/** A reader pauses in the middle of a large body, and is the last work to finish. */
const pausedDownload: Scenario = {
  id: "download",
  shares: OCCUPANTS,
  async prepare(stage) {
    const { settings } = stage;
    if (!settings.hints.download) return undefined;
    await habitsOf(stage);
    const request = hinted(settings, "usual-download", settings.hints.download);
    const usual = await ask(stage, request, settings.graceMs / 2);
    const isLarge = usual.bytes >= bufferedBytes(settings);
    // A small body that the server itself sends slowly is in flight without any pause.
    const trickles = performance.now() - usual.beganAt >= SLOW_ENOUGH_MS;
    if (usual.outcome !== "complete" || (usual.status ?? 0) >= 300 || !(isLarge || trickles)) return undefined;
    const held = await tryHold(stage, { ...request, purpose: "download", hold: isLarge ? "paused-reader" : "slow" });
    if (held && isLarge) await within(settings.graceMs / 2, held.call.answered);
    return held && releaseInTurn(stage, TURNS.download, [held]);
  },
};

function hintProblem(usual: Exchange, settings: Settings): string {
  if (usual.outcome !== "complete") return `gives no whole response in ${formatDuration(durationOf(usual))}`;
  if ((usual.status ?? 0) >= 300) return `answers ${usual.status}`;
  return `sends ${formatBytes(usual.bytes)}, which socket buffers take at once. It needs ${formatBytes(bufferedBytes(settings))} or more`;
}

function judgeDownload(stop: Stop, download: Exchange, usual: Exchange, settings: Settings): Verdict<"cut"> {
  const name = `${download.method} ${download.path}`;
  // A body with no length and no chunks looks whole wherever it is cut. Generated ones vary a little.
  if (download.outcome === "complete" && download.status === usual.status && download.bytes >= 0.98 * usual.bytes) {
    return pass(`A slow reader of ${name} got all ${formatBytes(download.bytes)}.`);
  }
  const got = `A slow reader of ${name} got ${formatBytes(download.bytes)} of ${formatBytes(usual.bytes)}`;
  const waitedForReader = download.releasedAt !== undefined && download.releasedAt < (stop.exit?.at ?? Infinity) - 200;
  if (
    waitedForReader &&
    download.outcome === "cut" &&
    download.bytes > Math.max(usual.bytes / 2, usual.bytes - bufferedBytes(settings) / 2)
  ) {
    return inconclusive(`${got}. The server waited, so the rest was probably lost with its network.`);
  }
  return fail("cut", `${got}.`, [...outlineOf(download), ...stop.events]);
}

function judge(evidence: Evidence): Verdict<"cut"> {
  const { settings } = evidence;
  if (!settings.hints.download)
    return notFound("downloads", "Name a route with a large response with --download PATH.");
  const timeline = timelineOf(evidence, pausedDownload);
  const usual = timeline && exchangesOf(timeline, "usual-download")[0];
  if (!usual) return notRecorded;
  const stop = stopIn(evidence, pausedDownload);
  const [download] = openAtSignal(timeline, "download");
  return stop && download
    ? judgeDownload(stop, download, usual, settings)
    : inconclusive(`--download ${usual.path} ${hintProblem(usual, settings)}.`);
}

export const download = connectionRule({
  id: "http/download",
  requirement: "A client that is slow to read a response still gets every byte.",
  method:
    "gskit stops reading the --download route's response, and reads on once the listener has closed and all other work is done.",
  causes,
  scenarios: ({ hints }) => (hints.download ? [pausedDownload] : []),
  followUp(evidence) {
    const stop = stopIn(evidence, pausedDownload);
    if (!stop || !isShared(stop) || exchangesOf(stop.timeline, "download").length === 0) return [];
    const doubtful =
      judge(evidence).status !== "pass" ||
      wasSheltered(evidence, stop, openAtSignal(stop.timeline, "download"), "download");
    return doubtful ? [alone(pausedDownload)] : [];
  },
  judge,
});
