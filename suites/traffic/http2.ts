import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type IncomingHttpHeaders,
} from "node:http2";
import type { RequestInfo } from "../model/events.ts";
import type { Wire } from "../model/scenario.ts";
import { Call } from "./call.ts";
import { dial } from "./dial.ts";
import { grpcStatusName, nearestHttpStatus } from "./grpc-status.ts";
import { isWithheld, type Request, type SentRequest } from "./request.ts";
import { Remainder } from "./withhold.ts";

const DEFAULT_WINDOW = 65_535;

/** An HTTP/2 connection that is itself the subject. Its call records GOAWAY, and ends with it. */
export interface Session {
  readonly call: Call;
  readonly client: ClientHttp2Session;
}

function connectFor(wire: Wire, call: Call, initialWindowSize: number): ClientHttp2Session {
  const socket = dial(wire, call, "h2");
  const client = connect(`${wire.endpoint.tls ? "https" : "http"}://localhost`, {
    createConnection: () => socket,
    settings: { initialWindowSize },
  });
  client.on("error", (error) => call.onBroken(error));
  call.hangUp = (): void => {
    client.destroy();
    socket.destroy();
  };
  return client;
}

export function openSession(wire: Wire, info: RequestInfo, closedWindow = false): Session {
  const call = new Call(wire, info);
  const client = connectFor(wire, call, closedWindow ? 0 : DEFAULT_WINDOW);
  let warned = false;
  client.on("goaway", (code) => {
    warned = true;
    call.onGoodbye("GOAWAY", code);
  });
  client.on("close", () => (warned ? call.close("complete") : call.onBroken()));
  return { call, client };
}

/**
 * Node reports RST_STREAM(NO_ERROR) and END_STREAM alike. They differ only in order: END_STREAM ends the
 * readable side while the stream is still open.
 */
function watchEndOfStream(stream: ClientHttp2Stream): () => boolean {
  const push = stream.push.bind(stream);
  let ended = false;
  stream.push = (chunk, encoding): boolean => {
    ended ||= chunk === null && !stream.closed;
    return push(chunk, encoding);
  };
  return () => ended;
}

function readResponse(stream: ClientHttp2Stream, call: Call, isGrpc: boolean): void {
  let head: IncomingHttpHeaders = {};
  const onStatus = (fields: IncomingHttpHeaders): void => {
    if (fields["grpc-status"] === undefined) return;
    const code = Number(fields["grpc-status"]);
    call.onGoodbye(grpcStatusName(code), code);
    call.onResponse(nearestHttpStatus(code), { ...head, ...fields });
  };
  stream.on("response", (fields) => {
    head = fields;
    if (isGrpc) onStatus(fields);
    if (call.status !== undefined) return;
    if (!isGrpc || !fields["content-type"]?.startsWith("application/grpc"))
      call.onResponse(fields[":status"] ?? 0, fields);
    else stream.on("trailers", onStatus).once("data", () => call.onStreaming());
  });

  stream.on("data", (chunk: Buffer) => call.onData(chunk));
  stream.on("error", (error) => call.onBroken(error));
  const wasEndedByPeer = watchEndOfStream(stream);
  const onEnd = (): void =>
    call.status !== undefined && (isGrpc || wasEndedByPeer()) ? call.close("complete") : call.onBroken();
  stream.on("end", onEnd).on("close", () => call.onBroken());
}

/** Sends one request, on `session` or else on a connection of its own that it hangs up afterwards. */
export function sendHttp2(wire: Wire, request: Request, session?: Session): SentRequest {
  const { method, path, body, hold } = request;
  const { host, connection: _connection, ...headers } = request.headers;
  const call = new Call(wire, request);
  const client = session?.client ?? connectFor(wire, call, hold === "closed-window" ? 0 : DEFAULT_WINDOW);
  if (client.closed || client.destroyed) {
    call.onBroken();
    return { call, drip: () => {}, release: () => {} };
  }

  const length = body && !request.isGrpc && { "content-length": body.length };
  const stream = client.request(
    { ":method": method, ":path": path, ":authority": host, ...headers, ...length },
    { endStream: !body },
  );
  readResponse(stream, call, request.isGrpc === true);
  if (session) {
    void session.call.connected.then(() => call.onConnected());
    call.hangUp = (): void =>
      stream.close(call.outcome === "complete" ? constants.NGHTTP2_NO_ERROR : constants.NGHTTP2_CANCEL);
  }

  const remainder = new Remainder((bytes) => stream.writable && stream.write(bytes));
  const withholdsBody = hold === "half-body" || hold === "half-message" || hold === "open-stream";
  if (body && withholdsBody) remainder.sendHalfOf(body);
  else if (body) stream.end(body);
  if (hold === "paused-reader") stream.pause();

  return {
    call,
    drip: () => call.isOpen && remainder.drip(),
    release(): void {
      if (!call.isOpen || !isWithheld(request)) return;
      call.onReleased();
      remainder.release();
      if (stream.writable) stream.end();
      if (hold === "closed-window" && !client.destroyed) client.settings({ initialWindowSize: DEFAULT_WINDOW });
      stream.resume();
    },
  };
}
