import { perStage, type Scenario, type Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { connectionInfo } from "../traffic/dial.ts";
import { dialectOf, dialects } from "../traffic/dialect.ts";
import { type Held, holdFirstOf, holdRoute, tryHold } from "../traffic/hold.ts";
import { openSession, type Session, sendHttp2 } from "../traffic/http2.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { OCCUPANTS } from "../traffic/occupancy.ts";
import type { Request, SentRequest } from "../traffic/request.ts";
import { releaseInTurn, TURNS } from "../traffic/turns.ts";
import { ask, habitsOf } from "../traffic/usual.ts";

export const IDLE_SESSION = "h2-idle";
export const BUSY_SESSION = "h2-busy";
export const STREAM = "h2-work";
/** An HTTP/1.1 server may take the preface for the start of a request, and wait for more. */
const PREFACE_LIMIT_MS = 1500;

/** By prior knowledge in clear text, and by ALPN over TLS. */
export const speaksHttp2: (stage: Stage) => Promise<boolean> = perStage(async (stage) => {
  if (stage.endpoint.protocol !== "http/1.1") return true;
  const { probe, latencyMs } = await habitsOf(stage);
  const call = await ask(stage, { ...probe, purpose: "usual", isHttp2: true }, PREFACE_LIMIT_MS + 3 * latencyMs);
  return call.status !== undefined;
});

async function holdStream(stage: Stage, probe: Request): Promise<Held | undefined> {
  let session: Session | undefined;
  const via = (request: Request): SentRequest => {
    session?.call.close("abandoned");
    session = openSession(
      stage,
      connectionInfo(BUSY_SESSION, "a busy HTTP/2 session"),
      request.hold === "closed-window",
    );
    return sendHttp2(stage, request, session);
  };
  const { hangsOnUnknown } = await habitsOf(stage);
  const bodies = hangsOnUnknown ? [] : dialectOf(stage.endpoint).holdable(stage.settings, STREAM);
  const held =
    (await holdFirstOf(
      stage,
      bodies.map((request) => ({ ...request, isHttp2: true })),
      via,
    )) ??
    (await holdRoute(stage, STREAM, "slow", via)) ??
    (await tryHold(stage, dialects.h2.weakHold(stage.settings, { ...probe, purpose: STREAM }), via));
  if (!held) session?.call.close("abandoned");
  return held;
}

/** One session is idle, and one has a stream in flight. */
export const openSessions: Scenario = {
  id: "http2",
  opens: [IDLE_SESSION, BUSY_SESSION, STREAM],
  shares: OCCUPANTS,
  order: 2,
  async prepare(stage) {
    if (!(await speaksHttp2(stage))) return undefined;
    const watch = await listenerWatch(stage);
    const { probe } = await habitsOf(stage);
    const idle = openSession(stage, connectionInfo(IDLE_SESSION, "an idle HTTP/2 session"));
    const { call } = sendHttp2(stage, { ...probe, purpose: "reuse" }, idle);
    await within(5000, call.ended);
    call.close("abandoned");

    const held = await holdStream(stage, probe);
    return held ? releaseInTurn(stage, TURNS.stream, [held]) : async () => watch.start();
  },
};
