import type { Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { send } from "./http1.ts";
import { harmlessPosts, hinted, type Request, type SentRequest } from "./request.ts";
import { ask, glance, habitsOf } from "./usual.ts";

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
  if ((await habitsOf(stage)).hangsOnUnknown) return undefined;
  for (const post of harmlessPosts(stage.settings, purpose)) {
    const usual = await ask(stage, { ...post, purpose: "usual" });
    const held = usual.outcome === "complete" && (await tryHold(stage, { ...post, hold: "half-body" }));
    if (held) return held;
  }
  return undefined;
}

export async function holdHead(stage: Stage, purpose: string): Promise<Held | undefined> {
  const { probe } = await habitsOf(stage);
  return tryHold(stage, { ...probe, purpose, hold: "half-head" });
}

/** Opens requests that will never finish. A handler may be told to give up where an upload is not, so it tries both. */
export async function holdForEver(stage: Stage): Promise<Held[]> {
  // The body first: on a server with one worker, nothing is answered once a handler hangs.
  const body = await holdBody(stage, "stuck");
  const held = [await holdRoute(stage, "stuck", "hang"), body].flatMap((each) => each ?? []);
  const head = held.length === 0 && (await holdHead(stage, "stuck"));
  if (head) held.push(head);
  for (const { call, drip } of held) {
    const dripping = setInterval(drip, Math.max(500, stage.settings.graceMs / 400));
    void call.ended.then(() => clearInterval(dripping));
  }
  return held;
}
