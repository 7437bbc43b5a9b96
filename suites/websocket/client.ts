import type { ClientOptions } from "ws";
import type { Wire } from "../model/scenario.ts";
import { Call } from "../traffic/call.ts";
import { dial } from "../traffic/dial.ts";
import type { Request } from "../traffic/request.ts";

export const UPGRADED = 101;
/** What `ws` reports when a connection ends with no Close frame. */
const NO_CLOSE_FRAME = 1006;

/** Opens a WebSocket that stays silent, and answers pings and Close frames as a browser would. */
export async function openSocket(wire: Wire, request: Request): Promise<Call> {
  const { WebSocket } = await import("ws");
  const call = new Call(wire, request);
  const options: ClientOptions & { closeTimeout: number } = {
    // `ws` reports a Close frame only once the connection ends, which a dead container may never do.
    closeTimeout: 250,
    headers: request.headers,
    perMessageDeflate: false,
    skipUTF8Validation: true,
    createConnection: () => dial(wire.endpoint, call),
    // Set here, since a URL would normalise the path.
    finishRequest(outgoing): void {
      outgoing.path = request.path;
      outgoing.end();
    },
  };
  const socket = new WebSocket("ws://localhost", options);
  socket.on("open", () => call.onResponse(UPGRADED));
  socket.on("unexpected-response", (_request, response) => {
    call.onResponse(response.statusCode ?? 0);
    call.close("complete");
  });
  socket.on("error", (error) => call.status === undefined && call.onBroken(error));
  socket.on("close", (code, reason) => {
    if (code === NO_CLOSE_FRAME) return call.onBroken();
    call.onGoodbye(reason.toString(), code);
    call.close("complete");
  });
  return call;
}
