import { download, hang, home, slow, subscribe, upload } from "../routes.mjs";

export async function routes(app) {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_, body) => upload(body));
  app.get("/", async () => home());
  app.get("/slow", slow);
  app.get("/hang", hang);
  app.post("/upload", async () => home());
  app.get("/download", async () => download());
  app.get("/events", (_, reply) => subscribe(reply.hijack().raw));
  app.get("/ws", { websocket: true }, () => {});
}
