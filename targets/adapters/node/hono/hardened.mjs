import { server, streams, webSockets } from "./app.mjs";

// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status
process.once("SIGTERM", () => {
  // A second signal. As PID 1, Node ignores one that has no handler.
  process.once("SIGTERM", () => process.exit(1));
  setTimeout(() => process.exit(1), Number(process.env.SHUTDOWN_TIMEOUT_MS ?? 3000));
  server.close(() => process.exit(0));
});
// gskit: end

// gskit: websocket/close-frame
// webSockets is the WebSocketServer. server.close() waits for its clients, but does not close them.
process.once("SIGTERM", () => {
  for (const client of webSockets.clients) {
    client.close(1001);
    setTimeout(() => client.terminate(), 1000); // It may never answer.
  }
});
// gskit: end

// gskit: sse/end
// Keep each open stream of streamSSE in a Set, and end them: server.close() would wait for ever.
process.once("SIGTERM", () => {
  for (const stream of streams) stream.close();
});
// gskit: end

// gskit: http/download http/keep-alive http/slow-client
// server.close() calls closeIdleConnections. Node's own cuts a response that is still being sent,
// and misses connections that are silent or that fall idle later.
const latest = new Map();
server.on("connection", (socket) => {
  latest.set(socket, null);
  socket.on("close", () => latest.delete(socket));
});
server.on("request", ({ socket }, response) => latest.set(socket, response));
webSockets.on("connection", (_, { socket }) => latest.delete(socket)); // Only if you serve WebSockets.
server.closeIdleConnections = () => {
  for (const [socket, response] of latest) {
    if (!response || response.writableFinished) socket.destroySoon();
    else if (response.headersSent) response.on("finish", () => socket.destroySoon());
    else response.setHeader("connection", "close");
  }
};
// gskit: end
