import { exchangesOf } from "../model/exchanges.ts";
import { blocked, fail, inconclusive, notRecorded, pass, type Rule, stopIn, warn } from "../model/rule.ts";
import { formatDuration } from "../model/words.ts";
import { LINGER_LIMIT_MS, lingerOf } from "../traffic/linger.ts";
import { probesOf } from "../traffic/probes.ts";
import { drain } from "../traffic/scenarios.ts";
import { acceptedWork, finalDrain, lostWork } from "../traffic/work.ts";

const causes = {
  "never-exits": {
    cause:
      "Something other than a request keeps the process alive: a timer, a connection pool, a thread or a child process.",
    fix: "Release those once the drain ends, and then exit explicitly.",
  },
  lingers: {
    cause: "The exit waits for a fixed sleep, a slow cleanup or the shutdown deadline, and not for the work.",
    fix: "Exit as soon as the drain and the cleanup are done. Each deploy waits this long for every instance.",
  },
};

export const prompt: Rule<keyof typeof causes> = {
  id: "exit/prompt",
  requirement: "Once its work is done and its listener closed, the server exits by itself.",
  method: "gskit finishes its requests, hangs up and times the exit. Lingering for over 2.5 s is a warning.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight"],
  suitsWorkers: true,
  scenarios: () => [drain],

  judge(evidence) {
    const stop = finalDrain(evidence);
    const probed = stopIn(evidence, drain);
    if (!stop || !probed || (!stop.killed && !stop.exit)) return notRecorded;
    const { ms } = lingerOf(stop);
    const { listening } = lingerOf(probed);

    if (stop.killed && listening && acceptedWork(probed).length > 0) return blocked("http/new-connections");
    if (lostWork(stop)) return inconclusive("A request was still open when it ended, so its work was never done.");
    const proof = [...(exchangesOf(stop.timeline, "work").at(-1)?.events.slice(-1) ?? []), ...stop.events];
    if (stop.killed)
      return fail("never-exits", "It had nothing left to do, but did not exit, so SIGKILL was needed.", proof);

    // With no probes to show when the listener closed, a lame-duck delay would pass for lingering.
    if (probesOf(stop, Infinity).length === 0 && listening)
      return pass(`It exited ${formatDuration(stop.tookMs)} after the signal.`);
    const summary = `It exited ${formatDuration(ms)} after its work was done.`;
    return ms > LINGER_LIMIT_MS ? warn("lingers", summary, proof) : pass(summary);
  },
};
