import { connect, type Socket } from "node:net";
import type { Endpoint } from "../model/scenario.ts";
import type { Call } from "./call.ts";

/** Opens a connection that belongs to one call, and is closed with it. */
export function dial({ host, port }: Endpoint, call: Call): Socket {
  const socket = connect({ host, port, noDelay: true });
  socket.once("connect", () => call.onConnected());
  call.hangUp = (): void => void socket.destroy();
  return socket;
}
