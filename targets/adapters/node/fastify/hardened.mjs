import websocket from "@fastify/websocket";
import closeWithGrace from "close-with-grace";
import Fastify from "fastify";
import { port, subscribers } from "../routes.mjs";
import { routes } from "./app.mjs";

const app = Fastify();

// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status
// From the close-with-grace package. It exits after app.close(), after the delay, or on a second signal.
closeWithGrace({ delay: Number(process.env.SHUTDOWN_TIMEOUT_MS ?? 3000) }, async () => {
  await app.close();
});
// gskit: end

// gskit: websocket/close-frame
// On app.close(), @fastify/websocket sends each client a Close frame. By default it waits 30 s for the answer.
app.register(websocket, { options: { closeTimeout: 1000 } });
// gskit: end

// gskit: sse/end
// Keep each open event stream's reply.raw in a Set, and end them: app.close() would wait for ever.
app.addHook("preClose", async () => {
  for (const response of subscribers) response.end();
});
// gskit: end

// gskit: http/download http/keep-alive http/slow-client
// server.close() calls closeIdleConnections. Node's own cuts a response that is still being sent,
// and misses connections that are silent or that fall idle later.
const { server } = app;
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

await app.register(routes).listen({ port, host: "0.0.0.0" });
