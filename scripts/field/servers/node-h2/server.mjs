import { createServer } from "node:http2";

const server = createServer((request, response) => {
  if (request.url === "/") response.end("ok\n");
  else if (request.url === "/slow") setTimeout(() => response.end("ok\n"), 2000);
  else if (request.url !== "/hang") response.writeHead(404).end("not found\n");
}).listen(3000);

process.on("SIGTERM", () => server.close());
