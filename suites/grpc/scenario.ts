import { speaksHttp2 } from "../http2/scenario.ts";
import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { connectionInfo } from "../traffic/dial.ts";
import { builtInCall, HEALTH_CHECK, healthWatch, hintedCall, holdableCalls } from "../traffic/grpc-requests.ts";
import { type Held, holdFirstOf, tryHold } from "../traffic/hold.ts";
import { openSession, sendHttp2 } from "../traffic/http2.ts";
import { OCCUPANTS } from "../traffic/occupancy.ts";
import { send } from "../traffic/send.ts";
import { releaseInTurn, TURNS } from "../traffic/turns.ts";
import { ask } from "../traffic/usual.ts";

export const SEARCH = "grpc-search";
/** Calls that gskit finishes itself. */
export const CALL = "grpc-call";
/** Calls to hinted methods, which end when the server ends them. */
export const METHOD = "grpc-method";
export const WATCH = "grpc-watch";

/** Health checkers cancel their Watch on GOAWAY, so a server may rightly wait for that. */
async function watchHealth(stage: Stage): Promise<void> {
  const session = openSession(stage, connectionInfo("grpc-channel", "a gRPC channel"));
  const held = await tryHold(stage, healthWatch(stage.settings, WATCH), (request) =>
    sendHttp2(stage, request, session),
  );
  session.client.once("goaway", () => held?.call.close("abandoned"));
  void (held?.call.ended ?? Promise.resolve()).then(() => session.call.close("abandoned"));
}

/** A method that answers at once can only be held by withholding its message. */
async function holdMethod(stage: Stage, path: string): Promise<Held | undefined> {
  const request = hintedCall(stage.settings, METHOD, path);
  const open = await tryHold(stage, { ...request, hold: "slow" });
  // Later turns wait for a slow call, but not for a stream.
  if (open) return open.call.bytes === 0 ? open : undefined;
  return holdFirstOf(stage, [{ ...request, purpose: CALL, hold: "half-message" }]);
}

export const openCalls: Scenario = {
  id: "grpc",
  opens: [CALL, METHOD],
  shares: OCCUPANTS,
  order: 3,
  async prepare(stage) {
    const { settings } = stage;
    if (!(await speaksHttp2(stage))) return undefined;
    const { headers } = await ask(stage, builtInCall(settings, SEARCH, HEALTH_CHECK));
    if (headers["grpc-status"] === undefined && !settings.hints.grpc?.length) return undefined;

    const [builtIn] = await Promise.all([holdFirstOf(stage, holdableCalls(settings, CALL)), watchHealth(stage)]);
    const hinted = await Promise.all((settings.hints.grpc ?? []).map((path) => holdMethod(stage, path)));
    return releaseInTurn(
      stage,
      TURNS.call,
      [builtIn, ...hinted].flatMap((held) => held ?? []),
    );
  },
};

/** The hinted methods with no signal, to tell a slow call from a stream that is quiet. */
export const undisturbedCalls: Scenario = {
  id: "grpc-control",
  endsEarly: true,
  async prepare(stage) {
    const { hints, graceMs } = stage.settings;
    const calls = (hints.grpc ?? []).map((path) => send(stage, hintedCall(stage.settings, "usual-grpc", path)).call);
    await within(graceMs, Promise.all(calls.map(({ ended }) => ended)));
    return undefined;
  },
};
