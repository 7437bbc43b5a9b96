import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const handler = createMcpHandler(() => {
  const mcp = new McpServer({ name: "field", version: "1.0.0" });
  mcp.registerTool("wait", {}, async () => {
    await sleep(2000);
    return { content: [{ type: "text", text: "ok" }] };
  });
  return mcp;
});
const handleMcp = toNodeHandler(handler);

const server = createServer((request, response) => {
  if (request.url === "/mcp") handleMcp(request, response).catch(console.error);
  else if (request.url === "/") response.end("ok\n");
  else if (request.url === "/slow") setTimeout(() => response.end("ok\n"), 2000);
  else if (request.url !== "/hang") response.writeHead(404).end("not found\n");
}).listen(3000);

process.on("SIGTERM", async () => {
  await handler.close();
  // The documentation exits here, without waiting for the HTTP server.
  if (!process.env.DRAIN) process.exit(0);
  server.close();
});
