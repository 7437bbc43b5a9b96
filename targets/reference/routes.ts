import type { IncomingMessage, ServerResponse } from "node:http";
import { serveMcp } from "./mcp.ts";
import type { Streams } from "./streams.ts";

export const SLOW_MS = Number(process.env.SLOW_MS ?? 1000);
const DOWNLOAD_BYTES = 32 * 1024 * 1024;
const LONGEST_KEPT_BODY = 64 * 1024;

function reply(response: ServerResponse, status: number, body: string | Buffer): void {
  if (!response.headersSent) response.writeHead(status, { "content-length": Buffer.byteLength(body) }).end(body);
}

function serveEvents(response: ServerResponse, streams: Streams): void {
  response.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 1000\n\n");
  streams.add("sse", response, () => response.end());
}

export function route(request: IncomingMessage, response: ServerResponse, streams: Streams): void {
  let body = "";
  request.on("data", (chunk: Buffer) => {
    if (body.length < LONGEST_KEPT_BODY) body += chunk;
  });
  request.on("end", () => {
    switch (request.url?.split("?")[0]) {
      case "/":
      case "/upload":
        return reply(response, 200, "ok\n");
      case "/slow":
        return setTimeout(reply, SLOW_MS, response, 200, "worth the wait\n");
      case "/hang":
        return;
      case "/download":
        return reply(response, 200, Buffer.alloc(DOWNLOAD_BYTES));
      case "/events":
        return serveEvents(response, streams);
      case "/mcp":
        return serveMcp(request, body, response, streams);
      default:
        return reply(response, 404, "not found\n");
    }
  });
}
