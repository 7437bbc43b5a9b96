import { NestFactory } from "@nestjs/core";
import { WsAdapter } from "@nestjs/platform-ws";
import { port } from "../routes.mjs";
import { AppModule, events } from "./app.mjs";

const app = await NestFactory.create(AppModule, { bodyParser: false });

// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status
app.enableShutdownHooks(["SIGTERM", "SIGINT"], { useProcessExit: true });
// Nest has no deadline, and ignores a second signal.
process.once("SIGTERM", () => {
  setTimeout(() => process.exit(1), Number(process.env.SHUTDOWN_TIMEOUT_MS ?? 3000));
  process.once("SIGTERM", () => process.exit(1));
});
// gskit: end

// gskit: websocket/close-frame
// By default, the WsAdapter of @nestjs/platform-ws drops its clients with no Close frame.
app.useWebSocketAdapter(new WsAdapter(app, { gracefulShutdown: true, gracePeriod: 1000 }));
// gskit: end

// gskit: sse/end
// Complete the Subject behind each @Sse() route: Nest would wait for ever.
process.once("SIGTERM", () => events.complete());
// gskit: end

// gskit: http/download http/keep-alive http/slow-client
// server.close() calls closeIdleConnections. Node's own cuts a response that is still being sent,
// and misses connections that are silent or that fall idle later.
const server = app.getHttpServer();
const latest = new Map();
server.on("connection", (socket) => {
  latest.set(socket, null);
  socket.on("close", () => latest.delete(socket));
});
server.on("request", ({ socket }, response) => latest.set(socket, response));
server.on("upgrade", ({ socket }) => latest.delete(socket)); // Only if you serve WebSockets.
server.closeIdleConnections = () => {
  for (const [socket, response] of latest) {
    if (!response || response.writableFinished) socket.destroySoon();
    else if (response.headersSent) response.on("finish", () => socket.destroySoon());
    else response.setHeader("connection", "close");
  }
};
// gskit: end

await app.listen(port);
