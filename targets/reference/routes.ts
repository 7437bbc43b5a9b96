import type { IncomingMessage, ServerResponse } from "node:http";

const SLOW_MS = Number(process.env.SLOW_MS ?? 1000);

function reply(response: ServerResponse, status: number, body: string): void {
  if (!response.headersSent) response.writeHead(status, { "content-type": "text/plain" }).end(body);
}

export function route(request: IncomingMessage, response: ServerResponse): void {
  request.resume().on("end", () => {
    switch (request.url?.split("?")[0]) {
      case "/":
        return reply(response, 200, "ok\n");
      case "/slow":
        return setTimeout(reply, SLOW_MS, response, 200, "worth the wait\n");
      case "/hang":
        return;
      default:
        return reply(response, 404, "not found\n");
    }
  });
}
