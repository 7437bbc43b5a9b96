import { once } from "node:events";
import type { Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";

/**
 * Knows which connections carry a request. Node's own `closeIdleConnections` runs only once, takes a
 * silent connection for a busy one, and takes a response that is still being flushed for a finished one.
 */
export class Connections {
  readonly #responses = new Map<Socket, Set<ServerResponse>>();
  #draining = false;

  constructor(server: Server) {
    server.on("connection", (socket) => {
      this.#responses.set(socket, new Set());
      socket.on("close", () => this.#responses.delete(socket));
    });
    server.on("upgrade", ({ socket }) => this.#responses.delete(socket));
    server.prependListener("request", ({ socket }, response) => {
      const responses = this.#responses.get(socket);
      responses?.add(response);
      response.on("close", () => {
        responses?.delete(response);
        if (this.#draining && responses?.size === 0) socket.destroySoon();
      });
    });
  }

  get inFlight(): ServerResponse[] {
    return [...this.#responses.values()].flatMap((responses) => [...responses]);
  }

  /** Closes each connection as soon as it carries no request. Resolves when none is left. */
  async drain(): Promise<void> {
    this.#draining = true;
    for (const response of this.inFlight) if (!response.headersSent) response.setHeader("connection", "close");
    for (const [socket, responses] of this.#responses) if (responses.size === 0) socket.destroySoon();
    await Promise.allSettled([...this.#responses.keys()].map((socket) => once(socket, "close")));
  }
}
