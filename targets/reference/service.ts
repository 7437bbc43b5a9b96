import { createServer, type Server } from "node:http";
import { WebSocketServer } from "ws";
import { Connections } from "./connections.ts";
import { route } from "./routes.ts";

export interface Service {
  readonly server: Server;
  readonly connections: Connections;
  readonly webSockets: WebSocketServer;
}

export function createService(): Service {
  const server = createServer(route);
  const webSockets = new WebSocketServer({ server, path: "/ws" });
  webSockets.on("connection", (socket) => {
    socket.on("message", (message) => socket.send(message));
    socket.on("error", (error) => console.error(error.message));
  });
  return { server, connections: new Connections(server), webSockets };
}

export function listen({ server }: Service): void {
  const port = Number(process.env.PORT ?? 3000);
  server.listen(port, () => console.log(`listening on ${port}`));
}
