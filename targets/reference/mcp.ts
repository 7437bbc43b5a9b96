import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Streams } from "./streams.ts";

const STREAM = { "content-type": "text/event-stream" };

function event(message: object): string {
  return `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;
}

function parse(body: string): { id?: unknown; method?: string } {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}

/** Just enough MCP to open the long stream of either protocol generation. It offers no tools. */
export function serveMcp(request: IncomingMessage, body: string, response: ServerResponse, streams: Streams): void {
  const { id, method } = parse(body);
  if (request.method === "GET" && request.headers["mcp-session-id"]) {
    response.writeHead(200, STREAM).write("retry: 1000\n\n");
    streams.add("mcp", response, () => response.end());
  } else if (method === "subscriptions/listen") {
    const _meta = { "io.modelcontextprotocol/subscriptionId": id };
    response
      .writeHead(200, STREAM)
      .write(event({ method: "notifications/subscriptions/acknowledged", params: { _meta, notifications: {} } }));
    streams.add("mcp", response, () => response.end(event({ id, result: { resultType: "complete", _meta } })));
  } else if (method === "initialize") {
    const result = { protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "reference", version: "1" } };
    response.writeHead(200, { ...STREAM, "mcp-session-id": randomUUID() }).end(event({ id, result }));
  } else {
    response.writeHead(method?.startsWith("notifications/") ? 202 : 400).end();
  }
}
