import { durationOf, type Exchange, exchangesOf, openAtSignal } from "../model/exchanges.ts";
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
import { proofOf, type Stop } from "../model/stop.ts";
import { formatBytes, formatDuration } from "../model/words.ts";
import { isShared, wasSheltered } from "../traffic/occupancy.ts";
import { connectionRule } from "./connection-rule.ts";
import { bufferedBytes, eagerDownloads, pausedAgain, pausedDownload } from "./download-scenario.ts";

const causes = {
  cut: {
    cause:
      "A response counts as finished once the handler has written it, though most of it still waits in the process. Node's `server.close` does this in version 20.",
    fix: "Wait until each response is flushed (in Node, its `close` event) before closing its connection or exiting.",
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
  return fail("cut", `${got}.`, proofOf(stop, download));
}

function judgeIn(evidence: Evidence, scenario: Scenario): Verdict<"cut"> {
  const { settings } = evidence;
  const timeline = timelineOf(evidence, scenario);
  const usual = timeline && exchangesOf(timeline, "usual-download")[0];
  if (!usual) return notRecorded;
  const stop = stopIn(evidence, scenario);
  const [download] = openAtSignal(timeline, "download");
  return stop && download
    ? judgeDownload(stop, download, usual, settings)
    : inconclusive(`--download ${usual.path} ${hintProblem(usual, settings)}.`);
}

function passedAgain(evidence: Evidence): Verdict<"cut"> | undefined {
  return pausedAgain
    .flat()
    .map((scenario) => judgeIn(evidence, scenario))
    .find(({ status }) => status === "pass");
}

/**
 * A forwarder sometimes buffers the whole body, and loses it when a correct server exits. So there a loss
 * counts only if every paused try shows it, and so does one whose reader is quick enough to empty those buffers.
 */
function judge(evidence: Evidence): Verdict<"cut"> {
  if (!evidence.settings.hints.download)
    return notFound("downloads", "Name a route with a large response with --download PATH.");
  const verdict = judgeIn(evidence, pausedDownload);
  if (verdict.status === "pass" || !pausedAgain[0].some((scenario) => timelineOf(evidence, scenario))) return verdict;
  const passed = passedAgain(evidence);
  const eager = eagerDownloads.flatMap((scenario) => stopIn(evidence, scenario) ?? []);
  const lostEagerly = eager
    .flatMap(({ timeline }) => openAtSignal(timeline, "download"))
    .some(({ outcome }) => outcome === "cut");
  if (passed || lostEagerly) return passed ?? verdict;
  return inconclusive(
    `${verdict.summary} The published port's forwarder may have lost the rest: try a larger response, or --reach direct.`,
  );
}

export const download = connectionRule({
  id: "http/download",
  requirement: "A client that is slow to read a response still gets every byte.",
  method:
    "gskit stops reading the --download route's response, and reads on once the listener has closed and all other work is done.",
  causes,
  scenarios({ hints }) {
    if (!hints.download) return [];
    // It would shelter the gRPC calls, which would then each need a start of their own.
    return [hints.grpc?.length ? alone(pausedDownload) : pausedDownload];
  },
  followUp(evidence) {
    const stop = stopIn(evidence, pausedDownload);
    if (!stop || exchangesOf(stop.timeline, "download").length === 0) return [];
    const lost = judgeIn(evidence, pausedDownload).status !== "pass";
    const sheltered = wasSheltered(evidence, stop, openAtSignal(stop.timeline, "download"));
    if (isShared(stop)) return lost || sheltered ? [alone(pausedDownload)] : [];
    if (!lost || !evidence.settings.forwarded || passedAgain(evidence)) return [];
    const [first, second] = pausedAgain;
    return first.some((scenario) => timelineOf(evidence, scenario)) ? [...second, ...eagerDownloads] : first;
  },
  judge,
});
