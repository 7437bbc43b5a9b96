import type { Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { send } from "./http1.ts";
import { harmlessPost, hinted, type Request, type SentRequest } from "./request.ts";
import { glance, habitsOf } from "./usual.ts";

/** How long a request must go unanswered to count as held. */
const SETTLE_MS = 100;
/** A server with one worker cannot answer a witness. A slow route has less time to spare. */
const WITNESS_LIMIT_MS = { slow: 250, other: 1000 };

export interface Held extends SentRequest {
  readonly request: Request;
}

/** Sends a request, and returns it if the server has taken it and not answered. */
export async function tryHold(stage: Stage, request: Request): Promise<Held | undefined> {
  const { probe, latencyMs } = await habitsOf(stage);
  const sent = send(stage, request);
  const { call } = sent;
  await within(5000, call.connected);
  await within(SETTLE_MS / 2, call.ended);

  if (call.isOpen) {
    // Connections are accepted in order, so an answer on a later one shows that this one left the queue.
    const witness = glance(stage, { ...probe, purpose: "witness" });
    const limitMs = WITNESS_LIMIT_MS[request.hold === "slow" ? "slow" : "other"] + 3 * latencyMs;
    await within(limitMs, witness.ended);
    witness.close("abandoned");
    await within(SETTLE_MS / 2 + Math.min(latencyMs, SETTLE_MS), call.ended);
  }

  const isHinted = request.hold === "slow" || request.hold === "hang";
  if (call.isOpen && (isHinted || call.status === undefined)) return { ...sent, request };
  sent.release();
  await within(250, call.ended);
  call.close("abandoned");
  return undefined;
}

export async function holdRoute(stage: Stage, purpose: string, hold: "slow" | "hang"): Promise<Held | undefined> {
  const route = stage.settings.hints[hold];
  return route && tryHold(stage, { ...hinted(stage.settings, purpose, route), hold });
}

export async function holdBody(stage: Stage, purpose: string): Promise<Held | undefined> {
  const { answersPost } = await habitsOf(stage);
  return answersPost ? tryHold(stage, { ...harmlessPost(stage.settings, purpose), hold: "half-body" }) : undefined;
}

export async function holdHead(stage: Stage, purpose: string): Promise<Held | undefined> {
  const { probe } = await habitsOf(stage);
  return tryHold(stage, { ...probe, purpose, hold: "half-head" });
}

/** Opens a request that will never finish, in the most convincing way that this server allows. */
export async function holdForEver(stage: Stage): Promise<Held | undefined> {
  const held =
    (await holdRoute(stage, "stuck", "hang")) ?? (await holdBody(stage, "stuck")) ?? (await holdHead(stage, "stuck"));
  if (!held) return undefined;
  const dripping = setInterval(held.drip, Math.max(500, stage.settings.graceMs / 400));
  void held.call.ended.then(() => clearInterval(dripping));
  return held;
}
