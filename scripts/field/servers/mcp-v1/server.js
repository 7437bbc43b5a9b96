import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const transports = new Map();

async function newTransport() {
  const mcp = new McpServer({ name: "field", version: "1.0.0" });
  mcp.registerTool("wait", {}, async () => {
    await sleep(2000);
    return { content: [{ type: "text", text: "ok" }] };
  });
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => transports.set(id, transport),
  });
  transport.onclose = () => transports.delete(transport.sessionId);
  await mcp.connect(transport);
  return transport;
}

async function handleMcp(request, response) {
  const id = request.headers["mcp-session-id"];
  const transport = id ? transports.get(id) : await newTransport();
  if (transport) await transport.handleRequest(request, response);
  else response.writeHead(404).end("no such session\n");
}

const server = createServer((request, response) => {
  if (request.url === "/mcp") handleMcp(request, response).catch(console.error);
  else if (request.url === "/") response.end("ok\n");
  else if (request.url === "/slow") setTimeout(() => response.end("ok\n"), 2000);
  else if (request.url !== "/hang") response.writeHead(404).end("not found\n");
}).listen(3000);

process.on("SIGTERM", async () => {
  if (process.env.CLOSE_TRANSPORTS) {
    for (const transport of transports.values()) await transport.close();
  }
  server.close();
});
