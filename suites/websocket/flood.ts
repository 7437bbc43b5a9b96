import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import type { Wire } from "../model/scenario.ts";
import type { Call } from "../traffic/call.ts";

export const LARGEST_MESSAGE_BYTES = 16 * 1024 * 1024;
export const MOST_FRAMES_A_SECOND = 5000;
const MOST_UNFINISHED_BYTES = 32 * 1024 * 1024;
const OVER_LIMIT = ["WS_ERR_UNSUPPORTED_MESSAGE_LENGTH", "WS_ERR_TOO_MANY_BUFFERED_PARTS"];
/** Behind more than gskit can read, a Close frame would be late by gskit's doing. */
export const FLOODED = `over ${MOST_FRAMES_A_SECOND} frames or 16 MiB in a second or a message, or over 32 MiB at once`;

/** The bytes of unfinished messages, over all the sockets of one start. */
const unfinished = new WeakMap<Wire, number>();

/** Hangs up on a socket that sends more than gskit can read, or hold. */
export function limitFlood(wire: Wire, call: Call, socket: WebSocket, connection: Socket): void {
  const giveUp = (): void => call.close("abandoned", FLOODED);
  let recent = { since: 0, frames: 0, bytes: 0 };
  const countFrame = ({ length }: Buffer): void => {
    if (performance.now() - recent.since > 1000) recent = { since: performance.now(), frames: 0, bytes: 0 };
    recent.bytes += length;
    if (++recent.frames > MOST_FRAMES_A_SECOND || recent.bytes > LARGEST_MESSAGE_BYTES) giveUp();
  };
  let heldBytes = 0;
  const hold = (bytes: number): void => {
    const total = (unfinished.get(wire) ?? 0) + bytes - heldBytes;
    unfinished.set(wire, total);
    heldBytes = bytes;
    if (bytes > 0 && total > MOST_UNFINISHED_BYTES) giveUp();
  };
  // Ahead of `ws`, so that a chunk is counted before the message that it completes is let go.
  socket.once("open", () => connection.prependListener("data", ({ length }) => hold(heldBytes + length)));
  socket.on("message", () => hold(0)).on("close", () => hold(0));
  socket.on("message", countFrame).on("ping", countFrame).on("pong", countFrame);
  socket.on("error", ({ code = "" }: NodeJS.ErrnoException) => OVER_LIMIT.includes(code) && giveUp());
}
