import type { ClientOptions, WebSocket } from "ws";
import type { Wire } from "../model/scenario.ts";
import { Call } from "../traffic/call.ts";
import { dial } from "../traffic/dial.ts";
import type { Request } from "../traffic/request.ts";
import { LARGEST_MESSAGE_BYTES, limitFlood, MOST_FRAMES_A_SECOND } from "./flood.ts";

export const UPGRADED = 101;
/** What `ws` reports when a connection ends with no Close frame. */
const NO_CLOSE_FRAME = 1006;

export interface SocketRequest extends Request {
  readonly protocols: readonly string[];
  /** Sent as soon as it opens. */
  readonly messages: readonly string[];
}

export interface OpenSocket {
  readonly call: Call;
  /** Stops reading, like a phone that has lost its network. */
  fallSilent(): void;
}

/** Socket.IO closes a client that does not join a namespace and answer its pings, signal or no signal. */
function speakSocketIo(socket: WebSocket, messages: readonly string[]): void {
  socket.on("message", (data: Buffer) => {
    const packet = data.toString("utf8", 0, 2);
    if (packet === "2") socket.send("3");
    if (packet === "0{") for (const message of messages.length > 0 ? messages : ["40"]) socket.send(message);
  });
}

/** Opens a WebSocket that answers pings and Close frames as a browser would. */
export async function openSocket(wire: Wire, request: SocketRequest): Promise<OpenSocket> {
  const { WebSocket } = await import("ws");
  const call = new Call(wire, request);
  const connection = dial(wire, call);
  const options: ClientOptions & { closeTimeout: number; maxFragments: number } = {
    // `ws` reports a Close frame only once the connection ends, which a dead container may never do.
    closeTimeout: 250,
    headers: request.headers,
    perMessageDeflate: false,
    maxPayload: LARGEST_MESSAGE_BYTES,
    autoPong: false,
    skipUTF8Validation: true,
    maxFragments: MOST_FRAMES_A_SECOND,
    createConnection: () => connection,
    // Set here, since a URL would normalise the path.
    finishRequest(outgoing): void {
      outgoing.path = request.path;
      outgoing.end();
    },
  };
  const socket = new WebSocket("ws://localhost", [...request.protocols], options);
  if (request.path.includes("EIO=")) speakSocketIo(socket, request.messages);
  else for (const message of request.messages) socket.once("open", () => socket.send(message));
  socket.on("open", () => call.onResponse(UPGRADED));
  socket.on("unexpected-response", (_request, response) => {
    call.onResponse(response.statusCode ?? 0);
    call.close("complete");
  });
  // Pongs that the server does not read must not pile up here.
  socket.on("ping", (data) => call.isOpen && socket.bufferedAmount === 0 && socket.pong(data));
  socket.on("error", (error) => call.status === undefined && call.onBroken(error));
  limitFlood(wire, call, socket, connection);
  socket.on("close", (code, reason) => {
    if (code === NO_CLOSE_FRAME) return call.onBroken();
    call.onGoodbye(reason.toString(), code);
    call.close("complete");
  });
  return { call, fallSilent: () => socket.pause() };
}
