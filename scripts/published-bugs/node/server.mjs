import { createServer } from "node:http";

const download = Buffer.alloc(32 * 1024 * 1024, "x");

const server = createServer((request, response) => {
  switch (request.url) {
    case "/":
      return response.end("ok\n");
    case "/slow":
      return setTimeout(() => response.end("done\n"), 2000);
    case "/hang":
      return;
    case "/download":
      return response.end(download);
    default:
      response.statusCode = 404;
      return response.end("not found\n");
  }
});

process.once("SIGTERM", () => server.close());
server.listen(8080);
