import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, createSecureContext, type SecureContext } from "node:tls";
import type { RequestInfo } from "../model/events.ts";
import type { Wire } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { Call } from "./call.ts";

/** Making a context costs more than a handshake. */
const contexts = new WeakMap<Settings, SecureContext>();

function openTls({ endpoint: { host, port }, settings }: Wire, protocol: string): Socket {
  const secureContext = contexts.get(settings) ?? createSecureContext({ ca: settings.ca });
  contexts.set(settings, secureContext);
  const name = (settings.headers.host ?? "localhost").replace(/:\d+$/, "");
  const servername = isIP(name) ? "localhost" : name;
  return connectTls({
    host,
    port,
    servername,
    secureContext,
    ALPNProtocols: [protocol],
    rejectUnauthorized: settings.ca !== undefined,
  });
}

export function socketTo(wire: Wire, protocol: "tcp" | "http/1.1" | "h2"): Socket {
  const { host, port, tls } = wire.endpoint;
  return (tls && protocol !== "tcp" ? openTls(wire, protocol) : connect({ host, port })).setNoDelay(true);
}

/** Opens a connection that belongs to one call, and is closed with it. `tcp` skips any handshake. */
export function dial(wire: Wire, call: Call, protocol: "tcp" | "http/1.1" | "h2" = "http/1.1"): Socket {
  const socket = socketTo(wire, protocol).once("connect", () => call.onConnected());
  call.hangUp = (): void => void socket.destroy();
  return socket;
}

/** A connection that is itself the subject. Its call ends when the server closes it. */
export interface Connection {
  readonly call: Call;
  readonly socket: Socket;
}

export function connectionInfo(purpose: string, label: string): RequestInfo {
  return { purpose, label, method: "", path: "" };
}

export function openConnection(wire: Wire, info: RequestInfo, protocol?: "tcp"): Connection {
  const call = new Call(wire, info);
  const socket = dial(wire, call, protocol);
  // A turn later, so that a response that came with the close is read first.
  socket
    .on("error", (error) => setImmediate(() => call.onBroken(error)))
    .on("close", () => setImmediate(() => call.onBroken()));
  return { call, socket };
}
