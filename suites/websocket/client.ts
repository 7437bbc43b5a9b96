import type { ClientOptions, WebSocket } from "ws";
import type { Wire } from "../model/scenario.ts";
import { Call } from "../traffic/call.ts";
import { dial } from "../traffic/dial.ts";
import type { Request } from "../traffic/request.ts";

export const UPGRADED = 101;
/** What `ws` reports when a connection ends with no Close frame. */
const NO_CLOSE_FRAME = 1006;
const LARGEST_MESSAGE_BYTES = 16 * 1024 * 1024;
const MOST_FRAMES_A_SECOND = 5000;
/** Behind more than gskit can read, a Close frame would be late by gskit's doing. */
export const FLOODED = `over ${MOST_FRAMES_A_SECOND} frames a second, or a message of over 16 MiB`;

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
  const options: ClientOptions & { closeTimeout: number } = {
    // `ws` reports a Close frame only once the connection ends, which a dead container may never do.
    closeTimeout: 250,
    headers: request.headers,
    perMessageDeflate: false,
    maxPayload: LARGEST_MESSAGE_BYTES,
    autoPong: false,
    skipUTF8Validation: true,
    createConnection: () => dial(wire, call),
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
  socket.on("error", (error: NodeJS.ErrnoException) => {
    if (call.status === undefined) call.onBroken(error);
    else if (error.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH") call.close("abandoned", FLOODED);
  });
  let recent = { since: 0, frames: 0 };
  const countFrame = (): void => {
    if (performance.now() - recent.since > 1000) recent = { since: performance.now(), frames: 0 };
    if (++recent.frames > MOST_FRAMES_A_SECOND) call.close("abandoned", FLOODED);
  };
  socket.on("message", countFrame).on("ping", countFrame).on("pong", countFrame);
  socket.on("close", (code, reason) => {
    if (code === NO_CLOSE_FRAME) return call.onBroken();
    call.onGoodbye(reason.toString(), code);
    call.close("complete");
  });
  return { call, fallSilent: () => socket.pause() };
}
