import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { endCall } from "../grpc.ts";
import type { Service } from "../service.ts";
import { type Change, intercept, nothing, until } from "./change.ts";

const KINDS = ["sse", "mcp", "grpc"];

/** The HTTP/1.1 connections, each with the number of requests that have reached a handler. */
function countRequests({ server }: Service): Map<Socket, number> {
  const counts = new Map<Socket, number>();
  server.on("connection", (socket) =>
    counts.set(
      socket.once("close", () => counts.delete(socket)),
      0,
    ),
  );
  server.prependListener("request", ({ socket }) => counts.set(socket, (counts.get(socket) ?? 0) + 1));
  server.on("upgrade", ({ socket }) => counts.delete(socket));
  return counts;
}

const leaveOpen =
  (kind: string): Change =>
  ({ streams }) => ({ endStreams: () => streams.end(...KINDS.filter((other) => other !== kind)) });

/** Mistakes about one kind of connection each. */
export const connectionFaults: Record<string, Change> = {
  "drops-uploads": ({ connections }, good) => ({
    finishRequests(): Promise<unknown> {
      void good.finishRequests();
      return until(() => connections.inFlight.every(({ req }) => !req.complete));
    },
  }),
  "cuts-downloads": ({ connections }, good) => ({
    finishRequests(): Promise<unknown> {
      void good.finishRequests();
      return until(() =>
        connections.inFlight.every(({ writableEnded, req }) => writableEnded && req.url === "/download"),
      );
    },
  }),

  "sweeps-idle-once": (service) => {
    const counts = countRequests(service);
    service.server.keepAliveTimeout = 0;
    return {
      finishRequests(): Promise<void> {
        const busy = service.connections.inFlight.map(({ req }) => req.socket);
        for (const socket of counts.keys()) if (!busy.includes(socket)) socket.destroy();
        return until(() => counts.size === 0);
      },
    };
  },
  "waits-for-silent": ({ front }) => ({ dropSilentConnections: () => until(() => front.silent.size === 0) }),
  "waits-for-half-head": (service, good) => {
    const counts = countRequests(service);
    return {
      finishRequests(): Promise<unknown> {
        for (const [socket, requests] of counts) if (requests === 0) socket.destroySoon = nothing;
        return good.finishRequests();
      },
    };
  },

  "endless-sse": leaveOpen("sse"),
  "cuts-sse": ({ server, http2 }, good) => {
    const cuts: (() => void)[] = [];
    server.on("request", ({ url, socket }) => url === "/events" && cuts.push(() => socket.destroy()));
    http2.on("request", ({ url, stream }) => url === "/events" && cuts.push(() => stream.destroy()));
    return {
      endStreams(): void {
        for (const cut of cuts) cut();
        good.endStreams();
      },
    };
  },
  "endless-mcp": leaveOpen("mcp"),
  "mcp-without-result": (service) => {
    intercept(service, (route) => (request, response) => {
      if (request.headers["mcp-method"]) service.streams.add("mcp", response, () => response.end());
      response.on("error", nothing);
      route(request, response);
    });
    return {};
  },

  "no-goaway": ({ http2 }) => {
    const open = new Set<unknown>();
    http2.on("stream", (stream) => open.add(stream.once("close", () => open.delete(stream))));
    return { finishSessions: () => until(() => open.size === 0) };
  },
  "forgets-http2": ({ sessions, http2 }, good) => {
    const plain = new Set<unknown>();
    http2.on(
      "stream",
      (stream, headers) => headers["content-type"] === "application/grpc" || plain.add(stream.session),
    );
    return {
      finishSessions(): Promise<unknown> {
        void good.finishSessions();
        return sleep(50).then(() => until(() => [...sessions].every((session) => plain.has(session))));
      },
    };
  },
  "endless-grpc": leaveOpen("grpc"),
  "cancels-grpc": ({ http2 }, good) => {
    const cancels: (() => void)[] = [];
    http2.on(
      "request",
      (request, response) => request.url.endsWith("/Slow") && cancels.push(() => endCall(response, 1)),
    );
    return {
      endStreams(): void {
        for (const cancel of cancels) cancel();
        good.endStreams();
      },
    };
  },
};
