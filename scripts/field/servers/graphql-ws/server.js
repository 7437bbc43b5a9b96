import { createServer } from "node:http";
import { setInterval } from "node:timers/promises";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";

const server = createServer((request, response) => {
  if (request.url === "/") response.end("ok\n");
  else if (request.url === "/slow") setTimeout(() => response.end("ok\n"), 2000);
  else if (request.url !== "/hang") response.writeHead(404).end("not found\n");
}).listen(3000);

const schema = buildSchema("type Query { ok: Boolean } type Subscription { tick: Boolean }");
const roots = { query: { ok: true }, subscription: { tick: () => setInterval(200, { tick: true }) } };
const graphql = useServer({ schema, roots }, new WebSocketServer({ server, path: "/graphql" }));

process.on("SIGTERM", async () => {
  server.close();
  await graphql.dispose();
});
