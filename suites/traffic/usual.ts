import { type Exchange, exchangesOf } from "../model/exchanges.ts";
import type { Evidence } from "../model/rule.ts";
import { perStage, type Stage, type Wire } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import type { Call } from "./call.ts";
import { dialectOf } from "./dialect.ts";
import { type Request, withHeaders } from "./request.ts";
import { send } from "./send.ts";

const ANSWER_LIMIT_MS = 5000;
const TELLING_HEADERS = ["server", "x-powered-by", "keep-alive", "content-type", "grpc-message"];
const FINGERPRINT_LENGTH = 200;
/** Anything quicker may finish by luck on a server that waits for nothing. */
export const SLOW_ENOUGH_MS = 450;

/** Sends a whole request and waits for its end, hanging up after `limitMs`. */
export async function ask(wire: Wire, request: Request, limitMs: number = ANSWER_LIMIT_MS): Promise<Call> {
  const { call } = send(wire, request);
  // A gRPC call that goes on after its first message is a stream, and may never end.
  const streamed = new Promise((resolve) => {
    if (request.isGrpc) call.onBody = resolve;
  }).then(() => within(250, call.ended));
  await within(limitMs, Promise.race([call.ended, streamed]));
  call.close("abandoned");
  return call;
}

/** Like `ask`, for when only the status matters: a body that streams on is not waited for. */
export function glance(wire: Wire, request: Request): Call {
  const { call } = send(wire, withHeaders(request, { connection: "close" }));
  void call.answered.then(() => within(250, call.ended)).then(() => call.close("abandoned"));
  return call;
}

export interface Habits {
  /** A cheap request that the server is known to answer, and the status that it usually gets. */
  readonly probe: Request;
  readonly probeStatus: number | undefined;
  readonly hangsOnUnknown: boolean;
  readonly latencyMs: number;
  /** The probe, on a server that is slow to answer even that. It then does for a slow route. */
  readonly slowByNature: Request | undefined;
}

/** Learns how the undisturbed server answers gskit's own requests, which also warms it up. */
export const habitsOf: (stage: Stage) => Promise<Habits> = perStage(async (stage) => {
  const { settings } = stage;
  const dialect = dialectOf(stage.endpoint);
  const unused = dialect.unused(settings, "usual");
  const readiness = dialect.readiness(settings, "usual");
  const calls = [glance(stage, unused), glance(stage, readiness)] as const;
  let body = "";
  calls[0].onBody = (chunk): void => {
    body += chunk.toString("utf8", 0, Math.max(0, FINGERPRINT_LENGTH - body.length));
  };
  await within(ANSWER_LIMIT_MS, Promise.all(calls.map(({ ended }) => ended)));
  for (const call of calls) call.close("abandoned");
  const headers = TELLING_HEADERS.flatMap((name) =>
    calls[0].headers[name] ? [`header: ${name}: ${calls[0].headers[name]}`] : [],
  );
  stage.record({ type: "fingerprint", text: [...headers, `body: ${body.replaceAll("\n", "\\n")}`].join("\n") });

  // Some servers hang, hang up or report trouble on a path that they do not know.
  const probe = calls[0].status !== undefined && calls[0].status < 500 ? unused : readiness;
  const warm = glance(stage, probe);
  await within(ANSWER_LIMIT_MS, warm.answered);
  const latencyMs = performance.now() - warm.beganAt;
  await within(ANSWER_LIMIT_MS, warm.ended);
  warm.close("abandoned");
  return {
    probe,
    probeStatus: warm.status,
    hangsOnUnknown: calls[0].outcome === "abandoned" && calls[0].status === undefined,
    latencyMs,
    slowByNature: latencyMs >= SLOW_ENOUGH_MS && warm.outcome === "complete" ? probe : undefined,
  };
});

/** How the same request went each time that no signal had been sent. */
export function usualAnswers({ timelines }: Pick<Evidence, "timelines">, { method, path }: Exchange): Exchange[] {
  return timelines
    .flatMap((timeline) => exchangesOf(timeline))
    .filter((usual) => usual.purpose.startsWith("usual") && usual.method === method && usual.path === path);
}

export function usualFor(evidence: Pick<Evidence, "timelines">, exchange: Exchange): Exchange | undefined {
  const answers = usualAnswers(evidence, exchange);
  return answers.find(({ outcome }) => outcome === "complete") ?? answers[0];
}
