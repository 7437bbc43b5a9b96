import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createHttp2Server, type Http2Server, type ServerHttp2Session } from "node:http2";
import { WebSocketServer } from "ws";
import { Connections } from "./connections.ts";
import { Front } from "./front.ts";
import { serveGrpc } from "./grpc.ts";
import { route } from "./routes.ts";
import { Streams } from "./streams.ts";

export interface Service {
  readonly front: Front;
  readonly server: Server;
  readonly http2: Http2Server;
  readonly connections: Connections;
  readonly sessions: ReadonlySet<ServerHttp2Session>;
  readonly streams: Streams;
  readonly webSockets: WebSocketServer;
}

export function createService(): Service {
  const streams = new Streams();
  const server = createServer((request, response) => route(request, response, streams));

  const sessions = new Set<ServerHttp2Session>();
  const http2 = createHttp2Server((request, response) => {
    if (request.headers["content-type"]?.startsWith("application/grpc")) serveGrpc(request, response, streams);
    // Node's compatibility API mirrors HTTP/1.1's, though the types do not say so.
    else route(request as unknown as IncomingMessage, response as unknown as ServerResponse, streams);
  });
  http2.on("session", (session) => sessions.add(session.once("close", () => sessions.delete(session))));

  const webSockets = new WebSocketServer({ server, path: "/ws" });
  webSockets.on("connection", (socket) => {
    socket.on("message", (message) => socket.send(message));
    socket.on("error", (error) => console.error(error.message));
  });
  return {
    front: new Front(server, http2),
    server,
    http2,
    connections: new Connections(server),
    sessions,
    streams,
    webSockets,
  };
}

export function listen({ front }: Service): void {
  const port = Number(process.env.PORT ?? 3000);
  front.listener.listen(port, () => console.log(`listening on ${port}`));
}
