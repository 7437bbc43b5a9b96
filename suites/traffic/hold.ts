import type { Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import type { Call } from "./call.ts";
import { dialectOf } from "./dialect.ts";
import { GRPC_UNIMPLEMENTED } from "./grpc-status.ts";
import type { Request, SentRequest } from "./request.ts";
import { type Send, send } from "./send.ts";
import { ask, glance, habitsOf } from "./usual.ts";

/** How long a request must go unanswered to count as held. */
export const SETTLE_MS = 100;
/** A server with one worker cannot answer a witness. A slow route has less time to spare. */
const WITNESS_LIMIT_MS = 1000;
const SLOW_WITNESS_LIMIT_MS = 250;

type Suits = (usual: Call) => boolean;

export interface Held extends SentRequest {
  readonly request: Request;
  /** The server answered another connection meanwhile, so it has taken this one and can take more. */
  readonly witnessed: boolean;
}

/** Connections are accepted in order, so an answer on a new one shows that earlier ones have left the queue. */
export async function witness(stage: Stage, of: Call): Promise<boolean> {
  const { probe, latencyMs } = await habitsOf(stage);
  await within(5000, of.connected);
  if (await within(SETTLE_MS / 2, of.ended)) return false;
  const call = glance(stage, { ...probe, purpose: "witness" });
  const patienceMs = WITNESS_LIMIT_MS + 3 * latencyMs;
  await within(of.request.hold === "slow" ? SLOW_WITNESS_LIMIT_MS : patienceMs, Promise.race([call.ended, of.ended]));
  call.close("abandoned");
  await within(SETTLE_MS / 2 + (call.status ? Math.min(latencyMs, SETTLE_MS) : 0), of.ended);
  return call.status !== undefined;
}

/** Sends a request, and returns it if the server has taken it and not finished it. */
export async function tryHold(
  stage: Stage,
  request: Request,
  via: Send = (each) => send(stage, each),
): Promise<Held | undefined> {
  const sent = via(request);
  const { call } = sent;
  const witnessed = await witness(stage, call);

  const answeredEarly = (request.hold === "half-body" || request.hold === "half-head") && call.status !== undefined;
  if (call.isOpen && !answeredEarly) return { ...sent, request, witnessed };
  sent.release();
  await within(250, call.ended);
  call.close("abandoned");
  return undefined;
}

export async function holdRoute(
  stage: Stage,
  purpose: string,
  hold: "slow" | "hang",
  via?: Send,
): Promise<Held | undefined> {
  const route = stage.settings.hints[hold];
  const { slowByNature } = await habitsOf(stage);
  const found = hold === "slow" && slowByNature ? { ...slowByNature, purpose } : undefined;
  const request = route ? dialectOf(stage.endpoint).route(stage.settings, purpose, route) : found;
  return request && tryHold(stage, { ...request, hold }, via);
}

/** Holds the first of these that the server waits for, having learnt how it answers each when sent whole. */
export async function holdFirstOf(
  stage: Stage,
  requests: readonly Request[],
  via?: Send,
  suits: Suits = () => true,
): Promise<Held | undefined> {
  for (const request of requests) {
    const usual = await ask(stage, { ...request, purpose: "usual", hold: undefined });
    const exists = usual.headers["grpc-status"] !== String(GRPC_UNIMPLEMENTED);
    const held = usual.outcome === "complete" && exists && suits(usual) && (await tryHold(stage, request, via));
    if (held) return held;
  }
  return undefined;
}

export async function holdBody(stage: Stage, purpose: string, via?: Send, suits?: Suits): Promise<Held | undefined> {
  const { hangsOnUnknown } = await habitsOf(stage);
  return hangsOnUnknown
    ? undefined
    : holdFirstOf(stage, dialectOf(stage.endpoint).holdable(stage.settings, purpose), via, suits);
}

export async function holdWeakly(stage: Stage, purpose: string, via?: Send): Promise<Held | undefined> {
  const { probe } = await habitsOf(stage);
  return tryHold(stage, dialectOf(stage.endpoint).weakHold(stage.settings, { ...probe, purpose }), via);
}

/** Opens requests that will never finish. A handler may be told to give up where an upload is not, so it tries both. */
export async function holdForEver(stage: Stage): Promise<Held[]> {
  // The body first: on a server with one worker, nothing is answered once a handler hangs.
  const attempts = [await holdBody(stage, "stuck"), await holdRoute(stage, "stuck", "hang")];
  // A read timeout ends two bodies of different ages at different times, and a deadline ends them together.
  if (attempts[0]?.witnessed && !attempts[1]) attempts.push(await tryHold(stage, attempts[0].request));
  for (const request of dialectOf(stage.endpoint).endless(stage.settings, "stuck")) {
    const stream = await tryHold(stage, { ...request, hold: "hang" });
    // One that has sent nothing yet may be only a slow call.
    if (stream?.call.bytes) attempts.push(stream);
    else stream?.call.close("abandoned");
  }
  if (!attempts.some(Boolean)) attempts.push(await holdWeakly(stage, "stuck"));
  const held = attempts.flatMap((each) => each ?? []);
  for (const { call, drip } of held) {
    const dripping = setInterval(drip, Math.max(500, stage.settings.graceMs / 400));
    void call.ended.then(() => clearInterval(dripping));
  }
  return held;
}
