import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { download, hang, home, port, slow, subscribe, upload } from "../routes.mjs";

const routes = { "/": home, "/slow": slow, "/hang": hang, "/upload": upload, "/download": download };

const server = createServer(async (request, response) => {
  const [path] = request.url.split("?");
  if (path === "/events") subscribe(response);
  else if (Object.hasOwn(routes, path)) response.end(await routes[path](request));
  else response.writeHead(404).end();
}).listen(port);
new WebSocketServer({ server, path: "/ws" }).on("connection", (client) => client.on("error", console.error));

process.on("SIGTERM", () => server.close());
