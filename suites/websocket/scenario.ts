import type { AfterSignal, Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { hinted, unhinted } from "../traffic/request.ts";
import { type OpenSocket, openSocket, type SocketRequest, UPGRADED } from "./client.ts";

const SOCKET_IO_QUERY = "?EIO=4&transport=websocket";
const USUAL_PATHS = [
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
  `/socket.io/${SOCKET_IO_QUERY}`,
];
const HANDSHAKE_LIMIT_MS = 2500;
/** Long enough for a handler to register the socket, or to drop one that it does not want. */
export const SETTLE_MS = 200;

/** graphql-ws accepts any socket, and then closes those that do not introduce themselves. */
const GRAPHQL = { protocols: ["graphql-transport-ws"], messages: ['{"type":"connection_init"}'] };

export function candidates({ settings }: Stage): SocketRequest[] {
  const { ws, wsProtocols = [], wsMessages = [] } = settings.hints;
  const paths = ws ? [ws.path.replace(/(?<=\/socket\.io)\/?$/, `/${SOCKET_IO_QUERY}`)] : USUAL_PATHS;
  return paths.flatMap((path) => {
    const request = (ws ? hinted : unhinted)(settings, "websocket-search", { method: "GET", path });
    const { "sec-websocket-protocol": fromHeader, ...headers } = request.headers;
    const given = {
      protocols: [...new Set([...wsProtocols, ...(fromHeader?.split(/\s*,\s*/) ?? [])])],
      messages: wsMessages,
    };
    const talks = path.endsWith("/graphql") && given.protocols.length === 0 ? [GRAPHQL, given] : [given];
    // Some servers insist on their own origin, and others on none or one from a list.
    const variants = headers.origin ? [headers] : [headers, { ...headers, origin: `http://${headers.host}` }];
    return talks.flatMap((talk) => variants.map((variant) => ({ ...request, ...talk, headers: variant })));
  });
}

async function openAll(stage: Stage, requests: readonly SocketRequest[]): Promise<OpenSocket[]> {
  const sockets = await Promise.all(requests.map((request) => openSocket(stage, request)));
  const calls = sockets.map(({ call }) => call);
  await within(HANDSHAKE_LIMIT_MS, Promise.all(calls.map(({ answered }) => answered)));
  for (const call of calls) if (call.status !== UPGRADED) call.close("abandoned");
  await within(SETTLE_MS, Promise.all(calls.map(({ ended }) => ended)));
  return sockets;
}

/** The first of the candidates that opens and stays open. Its socket is left so. */
export async function findSocket(stage: Stage): Promise<{ request: SocketRequest; index: number } | undefined> {
  const requests = stage.endpoint.protocol === "http/1.1" ? candidates(stage) : [];
  const tried = await openAll(stage, requests);
  const index = tried.findIndex(({ call }) => call.isOpen);
  const request = requests[index];
  // A server may take a socket on any path, and then drop the strangers by itself.
  for (const { call } of tried) if (call.request !== request) call.close("abandoned");
  return request && { request, index };
}

async function openCrowd(stage: Stage, size: number): Promise<AfterSignal> {
  const { request } = (await findSocket(stage)) ?? {};
  if (!request) return async () => {};

  const crowd = Array.from({ length: size }, () => ({ ...request, purpose: "websocket" }));
  const mute = { ...request, purpose: "websocket-mute", label: "a peer that never answers its Close frame" };
  const [silent] = await openAll(stage, [mute, ...crowd]);
  silent?.fallSilent();
  return () => stage.over.then(() => silent?.call.close("abandoned"));
}

/** Dozens of sockets are open and no request is, since a request would buy the frames time. */
export const openSockets: Scenario = {
  id: "websockets",
  opens: ["websocket"],
  prepare: (stage) => openCrowd(stage, 48),
};

/** Too many for frames that nobody awaits to get out by luck, which on a busy machine dozens sometimes do. */
export const manySockets: Scenario = { id: "websockets@many", prepare: (stage) => openCrowd(stage, 256) };

export const CONTROL_ID = "websocket-control";

/** The same sockets with no signal, to see whether an idle or login timeout closes them anyway. */
export function socketControl(livedMs: number): Scenario {
  return {
    id: CONTROL_ID,
    endsEarly: true,
    async prepare(stage) {
      const open = (await openAll(stage, candidates(stage))).find(({ call }) => call.isOpen);
      if (open) await within(livedMs + 500, open.call.ended);
      return undefined;
    },
  };
}
