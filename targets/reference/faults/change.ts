import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../service.ts";
import type { Shutdown } from "../shutdown.ts";

/** Replaces some steps of the conforming shutdown. It may also alter the service. */
export type Change = (service: Service, good: Shutdown) => Partial<Shutdown>;

export const nothing = async (): Promise<void> => {};

export async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await sleep(5);
}

/** Puts a handler in front of the routes. */
export function intercept({ server }: Service, wrap: (route: RequestListener) => RequestListener): void {
  const route = server.listeners("request").at(-1) as RequestListener;
  server.off("request", route).on("request", wrap(route));
}

export function answerInFlight({ connections }: Service, status: number): void {
  for (const response of connections.inFlight)
    if (response.req.complete && !response.headersSent) response.writeHead(status).end();
}
