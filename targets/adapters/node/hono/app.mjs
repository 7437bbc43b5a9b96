import { serve, upgradeWebSocket } from "@hono/node-server";
import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { WebSocketServer } from "ws";
import { download, hang, home, port, slow, upload } from "../routes.mjs";

export const streams = new Set();

async function subscribe(stream) {
  streams.add(stream);
  await stream.write("retry: 1000\n\n");
  await new Promise((resolve) => stream.onAbort(resolve));
  streams.delete(stream);
}

const keepOpen = upgradeWebSocket(() => ({}));

const app = new Hono()
  .get("/", (c) => c.text(home()))
  .get("/slow", async (c) => c.text(await slow()))
  .get("/hang", hang)
  .post("/upload", async (c) => c.text(await upload(c.env.incoming)))
  .get("/download", (c) => c.body(download()))
  .get("/events", (c) => streamSSE(c, subscribe))
  .get("/ws", keepOpen);

export const webSockets = new WebSocketServer({ noServer: true });
export const server = serve({ fetch: app.fetch, port, websocket: { server: webSockets } });
