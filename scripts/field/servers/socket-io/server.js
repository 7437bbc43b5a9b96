import { createServer } from "node:http";
import { Server } from "socket.io";

const server = createServer((request, response) => {
  if (request.url === "/") response.end("ok\n");
  else if (request.url === "/slow") setTimeout(() => response.end("ok\n"), 2000);
  else if (request.url !== "/hang") response.writeHead(404).end("not found\n");
});
// Short timers, so that a client which skips the handshake or the pings is dropped within a test.
const io = new Server(server, { pingInterval: 1000, pingTimeout: 1000, connectTimeout: 1500 });
server.listen(3000);

process.on("SIGTERM", () => io.close());
