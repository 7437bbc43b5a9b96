import { type Exchange, exchangesOf } from "../model/exchanges.ts";
import { fail, inconclusive, notFound, notRecorded, pass, type Rule, stopIn, type Verdict } from "../model/rule.ts";
import type { Scenario } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { proofOf, type Stop, sinceSignal } from "../model/stop.ts";
import { within } from "../model/waiting.ts";
import { formatDuration } from "../model/words.ts";
import { dialectOf } from "../traffic/dialect.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { lastServedAt } from "../traffic/probes.ts";
import { ask } from "../traffic/usual.ts";

const POLL_MS = 50;
/** Two polls, and the moment before an exit in which no probe counts. */
const TOLERANCE_MS = 300;
/** Workers learn of the signal one by one. */
const SPREAD_MS = 500;

const causes = {
  "never-failed": {
    cause:
      "The server stops serving while its readiness route still says that all is well, so the balancer goes on sending it requests.",
    fix: "On the signal, make readiness answer 503. Keep serving until the balancer has noticed, and only then close the listener.",
  },
  "too-brief": {
    cause: "Readiness fails, but the server stops serving before a balancer can have polled it.",
    fix: "After failing readiness, keep serving for the polling interval times the number of failures that the balancer needs.",
  },
  recovers: {
    cause: "Something sets readiness back, such as a periodic health check, or only some workers know of the shutdown.",
    fix: "Check one shutting-down flag first, and never clear it.",
  },
};

/** Polls as a balancer would. It sends no work, which would keep some servers serving. */
const polled: Scenario = {
  id: "polled-readiness",
  endsEarly: true,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    const request = dialectOf(stage.endpoint).readiness(stage.settings, "poll");
    await ask(stage, request);
    return async () => {
      watch.start();
      const beganAt = performance.now();
      while (watch.isServing) {
        await ask(stage, request);
        await within(Math.max(POLL_MS, (performance.now() - beganAt) / 100), watch.notServing);
      }
    };
  },
};

function judgePolls(stop: Stop, polls: readonly Exchange[], { routingLagMs }: Settings): Verdict<keyof typeof causes> {
  const isFailing = ({ status = 0 }: Exchange): boolean => status >= 400;
  const answered = polls.filter(({ status, beganAt }) => status !== undefined && beganAt > stop.signal.at);
  const closedAt = lastServedAt(stop);
  const firstFailure = answered.find(isFailing);
  const name = `GET ${polls[0]?.path}`;
  if (!firstFailure) {
    const last = answered.at(-1);
    return fail(
      "never-failed",
      `${name} never failed, and the server stopped serving ${sinceSignal(stop, closedAt)}.`,
      last ? proofOf(stop, last) : stop.events,
    );
  }
  const lastWell = answered.findLast((poll) => !isFailing(poll));
  if (lastWell && lastWell.beganAt > firstFailure.endedAt + (isFailing(answered.at(-1) ?? lastWell) ? SPREAD_MS : 0)) {
    const summary = `${name} failed ${sinceSignal(stop, firstFailure.endedAt)}, but answered ${lastWell.status} again ${formatDuration(lastWell.endedAt - firstFailure.endedAt)} later.`;
    return fail("recovers", summary, [...firstFailure.events.slice(-1), ...proofOf(stop, lastWell)]);
  }
  const noticeMs = closedAt - firstFailure.beganAt;
  const notice = `${name} answered ${firstFailure.status} for ${formatDuration(noticeMs)} before the server stopped serving`;
  if (noticeMs > POLL_MS && noticeMs >= routingLagMs - TOLERANCE_MS) return pass(`${notice}.`);
  return fail(
    "too-brief",
    routingLagMs > 0 ? `${notice}, but routing lags by ${formatDuration(routingLagMs)}.` : `${notice}.`,
    proofOf(stop, firstFailure),
  );
}

export const withdrawn: Rule<keyof typeof causes> = {
  id: "readiness/withdrawn",
  requirement: "Where the balancer polls, readiness fails before the listener closes, and stays failed.",
  method:
    "It applies when required, or when --ready and --routing-lag are both given outside Kubernetes. gskit polls the --ready route after the signal. The route must fail, while other requests are still served, for the whole routing lag.",
  causes,
  blockedBy: ["signal/forwarded"],
  scenarios: ({ balancerPolls, readyPath }) => (balancerPolls && readyPath ? [polled] : []),

  judge(evidence) {
    const { settings } = evidence;
    if (!settings.balancerPolls)
      return notFound("a polling balancer", "If a load balancer polls it, add --ready PATH and --routing-lag TIME.");
    if (!settings.readyPath) return inconclusive("Name the route that the balancer polls with --ready PATH.");
    const stop = stopIn(evidence, polled);
    if (!stop) return notRecorded;
    const polls = exchangesOf(stop.timeline, "poll");
    const { path, status } = polls[0] ?? {};
    if (path !== settings.readyPath && path?.startsWith("/grpc."))
      return inconclusive("The answers of the gRPC health service are not read. Poll an HTTP port.");
    if (status === undefined || status >= 400)
      return inconclusive(`--ready ${path} answers ${status ?? "nothing"} even before the signal.`);
    return judgePolls(stop, polls, settings);
  },
};
