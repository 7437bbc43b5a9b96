import type { Wire } from "../model/scenario.ts";
import { sendHttp1 } from "./http1.ts";
import { sendHttp2 } from "./http2.ts";
import type { Request, SentRequest } from "./request.ts";

export type Send = (request: Request) => SentRequest;

/** Sends a request on a new connection, in the protocol that it needs or else the one that the server prefers. */
export function send(wire: Wire, request: Request): SentRequest {
  return (wire.endpoint.protocol === "http/1.1" && !request.isHttp2 ? sendHttp1 : sendHttp2)(wire, request);
}
