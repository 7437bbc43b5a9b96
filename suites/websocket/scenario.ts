import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { hinted, type Request, unhinted, withHeaders } from "../traffic/request.ts";
import { openSocket, UPGRADED } from "./client.ts";

export const USUAL_PATHS: readonly string[] = [
  "/ws",
  "/websocket",
  "/socket",
  "/",
  "/ws/",
  "/api/ws",
  "/cable",
  "/graphql",
  "/socket/websocket?vsn=2.0.0",
  "/live/websocket?vsn=2.0.0",
  "/socket.io/?EIO=4&transport=websocket",
];
/** With only a few, frames that nobody awaits get out by luck. */
const SOCKETS = 48;
const HANDSHAKE_LIMIT_MS = 2500;
/** Long enough for a handler to register the socket, or to drop one that it does not want. */
const SETTLE_MS = 250;

function candidates({ settings }: Stage): Request[] {
  const purpose = "websocket-search";
  const requests = settings.hints.ws
    ? [hinted(settings, purpose, settings.hints.ws)]
    : USUAL_PATHS.map((path) => unhinted(settings, purpose, { method: "GET", path }));
  // Some servers insist on their own origin, and others on none or one from a list.
  return requests.flatMap((request) =>
    request.headers.origin ? [request] : [request, withHeaders(request, { origin: `http://${request.headers.host}` })],
  );
}

async function findWebSocket(stage: Stage): Promise<Request | undefined> {
  const requests = candidates(stage);
  const calls = await Promise.all(requests.map((request) => openSocket(stage, request)));
  await within(HANDSHAKE_LIMIT_MS, Promise.all(calls.map(({ answered }) => answered)));
  const upgraded = calls.filter(({ status }) => status === UPGRADED);
  if (upgraded.length > 0) await within(SETTLE_MS, Promise.all(upgraded.map(({ ended }) => ended)));
  const found = upgraded.find(({ isOpen }) => isOpen);
  // Those that opened stay open: hanging up on a server is a stimulus of its own.
  for (const call of calls) if (call.status === undefined) call.close("abandoned");
  return found && requests[calls.indexOf(found)];
}

/** Dozens of sockets are open and no request is, since a request would buy the frames time. */
export const openSockets: Scenario = {
  id: "websockets",
  async prepare(stage) {
    const request = await findWebSocket(stage);
    if (!request) return async () => {};

    const opening = Array.from({ length: SOCKETS }, () => openSocket(stage, { ...request, purpose: "websocket" }));
    const calls = await Promise.all(opening);
    await within(HANDSHAKE_LIMIT_MS, Promise.all(calls.map(({ answered }) => answered)));
    for (const call of calls) if (call.status === undefined) call.close("abandoned");
    await within(SETTLE_MS, stage.over);
    return async () => {};
  },
};
