import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import type { Pool } from "pg";

interface Order {
  readonly id: number;
  readonly item: string;
}

type Answer = readonly [status: number, body: unknown];

async function answer({ method, url = "" }: IncomingMessage, pool: Pool): Promise<Answer> {
  switch (`${method} ${url.split("?")[0]}`) {
    case "GET /":
      return [200, { service: "orders" }];
    case "GET /ready":
      return [200, { ready: true }];
    case "GET /orders":
      return [200, (await pool.query<Order>("SELECT id, item FROM orders ORDER BY id")).rows];
    default:
      return [404, { error: "not found" }];
  }
}

export async function route(request: IncomingMessage, response: ServerResponse, pool: Pool): Promise<void> {
  const [status, body] = await finished(request.resume())
    .then(() => answer(request, pool))
    .catch((error: Error): Answer => {
      console.error(`${request.method} ${request.url}: ${error.message}`);
      return [500, { error: "internal error" }];
    });
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
