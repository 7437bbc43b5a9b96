import { type ClientRequest, request as httpRequest, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Wire } from "../model/scenario.ts";
import { Call } from "./call.ts";
import { type Connection, dial } from "./dial.ts";
import { isWithheld, type Request, type SentRequest } from "./request.ts";
import { Remainder, withholdHead } from "./withhold.ts";

/** Long enough that half of a head includes its request line, and has bytes left to drip. */
const HEAD_PADDING = "x".repeat(1024);

function borrow({ call: owner, socket }: Connection, call: Call): Socket {
  void owner.connected.then(() => (owner.isOpen ? call.onConnected() : call.onBroken()));
  call.hangUp = (): void => {
    // A real client drops a connection that the server has said it will not reuse.
    if (call.outcome === "complete" && !/close/i.test(call.headers.connection ?? ""))
      setImmediate(() => socket.resume());
    else owner.close(call.outcome ?? "cut");
  };
  return socket;
}

/**
 * Sends one HTTP/1.1 request, on `connection` or else on one of its own that it hangs up afterwards.
 * It never retries, so the fate of the connection is the fate of the request.
 */
export function sendHttp1(wire: Wire, request: Request, connection?: Connection): SentRequest {
  const { method, path, body, hold } = request;
  const call = new Call(wire, request);
  const socket = connection ? borrow(connection, call) : dial(wire, call);
  const remainder = new Remainder((bytes) => (hold === "half-head" ? socket : outgoing).write(bytes));
  const stream = hold === "half-head" ? (withholdHead(socket, remainder, call.ended) as Socket) : socket;
  let incoming: IncomingMessage | undefined;
  let released = false;

  const outgoing: ClientRequest = httpRequest({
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
  const finish = (): void => {
    // A server that answered early should not be left with an aborted upload: some crash on one.
    remainder.release();
    if (!outgoing.writableEnded) outgoing.end();
  };
  outgoing.on("error", (error) => call.onBroken(error));
  outgoing.on("close", () => call.status === undefined && call.onBroken());
  outgoing.on("response", (response) => {
    incoming = response;
    call.onResponse(response.statusCode ?? 0, response.headers);
    response.on("data", (chunk: Buffer) => call.onData(chunk));
    response.on("error", (error) => call.onBroken(error));
    response.on("end", () => {
      finish();
      call.close("complete");
    });
    if (hold === "paused-reader" && !released) response.pause();
  });

  if (body && hold === "half-body") remainder.sendHalfOf(body);
  else outgoing.end(body);

  return {
    call,
    drip: () => call.isOpen && remainder.drip(),
    release(): void {
      if (!call.isOpen || released || !isWithheld(request)) return;
      released = true;
      call.onReleased();
      finish();
      incoming?.resume();
    },
  };
}
