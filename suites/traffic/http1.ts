import { request as httpRequest } from "node:http";
import type { Socket } from "node:net";
import type { Wire } from "../model/scenario.ts";
import { Call } from "./call.ts";
import { dial } from "./dial.ts";
import type { Request, SentRequest } from "./request.ts";
import { Remainder, withholdHead } from "./withhold.ts";

/** Long enough that half of a head includes its request line, and has bytes left to drip. */
const HEAD_PADDING = "x".repeat(1024);

/**
 * Sends one HTTP/1.1 request on a connection of its own, and hangs up after the response.
 * It never retries, so the fate of the connection is the fate of the request.
 */
export function send(wire: Wire, request: Request): SentRequest {
  const { method, path, body, hold } = request;
  const call = new Call(wire, request);
  const socket = dial(wire.endpoint, call);
  const remainder = new Remainder((bytes) => (hold === "half-head" ? socket : outgoing).write(bytes));
  const stream = hold === "half-head" ? (withholdHead(socket, remainder) as Socket) : socket;

  const outgoing = httpRequest({
    method,
    path,
    headers: {
      // With `Connection: close`, Go answers a half-sent body at once.
      connection: "keep-alive",
      ...request.headers,
      ...(body && { "content-length": body.length }),
      ...(hold === "half-head" && { "x-gskit-padding": HEAD_PADDING }),
    },
    insecureHTTPParser: true,
    maxHeaderSize: 256 * 1024,
    createConnection: () => stream,
  });
  outgoing.on("error", (error) => call.onBroken(error));
  outgoing.on("close", () => call.status === undefined && call.onBroken());
  outgoing.on("response", (response) => {
    call.onResponse(response.statusCode ?? 0);
    response.on("data", (chunk: Buffer) => {
      call.bytes += chunk.length;
    });
    response.on("error", (error) => call.onBroken(error));
    response.on("end", () => {
      // A server that answered early should not be left with an aborted upload: some crash on one.
      remainder.release();
      call.close("complete");
    });
  });

  if (body && hold === "half-body") remainder.sendHalfOf(body);
  else outgoing.end(body);

  return {
    call,
    drip: () => call.isOpen && remainder.drip(),
    release(): void {
      if (!call.isOpen || (hold !== "half-body" && hold !== "half-head")) return;
      call.onReleased();
      remainder.release();
    },
  };
}
