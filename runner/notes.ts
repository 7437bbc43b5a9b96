import { eventsOf, firstEvent, type Timeline } from "../suites/model/events.ts";
import { exchangesOf } from "../suites/model/exchanges.ts";
import type { RuleResult, TargetInfo } from "../suites/model/result.ts";
import { allStops, type Evidence, type Verdict } from "../suites/model/rule.ts";
import type { Settings } from "../suites/model/settings.ts";
import { stopOf } from "../suites/model/stop.ts";
import { formatDuration } from "../suites/model/words.ts";
import { finalDrain } from "../suites/traffic/work.ts";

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

/** What a reader should know about a hook that runs before the signal. */
export function hookNotes(timelines: readonly Timeline[], { pod }: Settings): string[] {
  const hooked = timelines.filter((timeline) => firstEvent(timeline, "hook-ended"));
  const problem = hooked.map((timeline) => firstEvent(timeline, "hook-ended")?.text).find(Boolean);
  const [tookMs] = hooked.map(
    (timeline) => (firstEvent(timeline, "hook-ended")?.at ?? 0) - (firstEvent(timeline, "signal")?.at ?? 0),
  );
  if (tookMs === undefined) return [];
  const skippedMs = hooked.map((timeline) => firstEvent(timeline, "hook-ended")?.skippedMs).find(Boolean);
  const took = skippedMs
    ? `sleeps for ${formatDuration(tookMs + skippedMs)}, which was counted in full and cut to ${formatDuration(tookMs)}`
    : `took ${formatDuration(tookMs)}`;
  const then = pod
    ? "The signal was then sent at once, as the kubelet does."
    : "gskit sent the signal anyway, where Compose would give up the stop.";
  const name = pod ? "preStop" : "pre_stop";
  return [
    `Its ${name} hook ${took}. Times "after" the signal count from the start of the hook.`,
    ...(problem ? [`Its ${name} hook failed: ${problem}. ${then}`] : []),
  ];
}

/** What no rule covers, given how the target was run. */
export function gapsOf({ kind }: TargetInfo, settings: Settings, portWasRuledOut: boolean): string[] {
  const { hasPort, receivers } = settings;
  return [
    ...(kind === "process" ? ["PID 1 behaviour (test the image for that)"] : []),
    ...(!hasPort && !portWasRuledOut ? ["any port that it serves on (add --port)"] : []),
    ...(kind === "container" && receivers === "all-awaited"
      ? ["processes that outlive the first, which a container kills (test the command for that)"]
      : []),
  ];
}

/** A start that needed SIGKILL, where no rule that was judged has said so. */
export function killNotes(timelines: readonly Timeline[], { graceMs }: Settings): string[] {
  const killed = timelines.find(
    (timeline) => stopOf(timeline, graceMs)?.killed && exchangesOf(timeline, "stuck").length === 0,
  );
  return killed
    ? [`It needed SIGKILL in the start "${killed.scenarios.join("+")}", which the rules that were judged do not cover.`]
    : [];
}

/** A start that failed a rule and ended unlike the others, so that the usual cause may not be the real one. */
export function crashNotes(verdicts: readonly Verdict[], evidence: Evidence): string[] {
  const usual = finalDrain(evidence)?.exit?.status;
  const proof = verdicts.flatMap(({ status, evidence: events = [] }) => (status === "fail" ? events : []));
  const crashed = allStops(evidence).find(
    ({ exit, signalledOnce, timeline }) =>
      exit &&
      signalledOnce &&
      proof.includes(exit) &&
      usual === 0 &&
      exit.status !== 0 &&
      exchangesOf(timeline, "stuck").length === 0,
  );
  return crashed
    ? [
        `It exited with status ${crashed.exit?.status} in the start "${crashed.timeline.scenarios.join("+")}", and with 0 after a plain drain. If it crashed, that is the cause: its output is in --html and --json.`,
      ]
    : [];
}

const NETWORK_TROUBLE =
  /ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|no route|resol(ve|ution)|unknown ?host|no such host|lookup|timed? ?out|connect/i;

/** Whether being cut off from outside hosts could be why it did not pass. A shutdown may wait for one in silence. */
export function mayWantOutside(rules: readonly RuleResult[], timelines: readonly Pick<Timeline, "events">[]): boolean {
  const troubled = rules.filter(({ status }) => status === "fail" || status === "inconclusive");
  const complains = timelines.some((timeline) =>
    eventsOf(timeline, "log").some(
      ({ text }) => NETWORK_TROUBLE.test(text) && /err|fail|warn|exception|unable|can.?not/i.test(text),
    ),
  );
  return troubled.some(
    ({ id, status }) => complains || (status === "fail" && (id.startsWith("exit/") || id === "cleanup/logged")),
  );
}
