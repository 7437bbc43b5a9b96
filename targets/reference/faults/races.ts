import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { shutDownOnSignal } from "../shutdown.ts";
import { type Change, until } from "./change.ts";

const TRACKED = 10;
const OLD_AFTER_REQUESTS = 25;

/** Mistakes that no fixed scenario shows. Each needs a narrow window, some load, or two things at once. */
export const races: Record<string, Change> = {
  // The handler comes with the application's code, which is loaded for the first request other than a health check.
  "lazy-handler": ({ server }, good) => {
    let isLoaded = false;
    const load = ({ url }: IncomingMessage): void => {
      if (url !== "/" && !isLoaded) shutDownOnSignal(good);
      isLoaded ||= url !== "/";
    };
    server.prependListener("request", load).prependListener("upgrade", load);
    return { signals: [] };
  },

  // A request whose client hangs up is counted out twice, so the drain ends that many requests early.
  "miscounts-aborts": ({ server }, good) => {
    let inFlight = 0;
    server.prependListener("request", (_request, response) => {
      inFlight += 1;
      response.on("close", () => {
        inFlight -= response.writableFinished ? 1 : 2;
      });
    });
    return { finishRequests: () => Promise.race([good.finishRequests(), until(() => inFlight < 0)]) };
  },

  // Requests are tracked in a table of fixed size, and those that do not fit are taken for idle connections.
  "tracks-too-few": ({ server, connections }, good) => {
    const tracked = new Set<ServerResponse>();
    server.prependListener("request", (_request, response) => {
      if (tracked.size < TRACKED) tracked.add(response.on("close", () => tracked.delete(response)));
    });
    return {
      finishRequests(): Promise<unknown> {
        for (const response of connections.inFlight)
          if (!tracked.has(response) && !response.headersSent) response.destroy();
        return good.finishRequests();
      },
    };
  },

  // A connection that is due to be recycled is closed first, even if it is busy.
  "drops-old-connections": ({ server }, good) => {
    const uses = new Map<Socket, number>();
    server.on("connection", (socket: Socket) => socket.on("close", () => uses.delete(socket)));
    server.prependListener("request", ({ socket }) => uses.set(socket, (uses.get(socket) ?? 0) + 1));
    return {
      finishRequests(): Promise<unknown> {
        for (const [socket, amount] of uses) if (amount > OLD_AFTER_REQUESTS) socket.destroy();
        return good.finishRequests();
      },
    };
  },
};
