import express from "express";
import { WebSocketServer } from "ws";
import { download, hang, home, port, slow, subscribe, upload } from "../routes.mjs";

const app = express().disable("etag");
app.get("/", (_, response) => response.send(home()));
app.get("/slow", async (_, response) => response.send(await slow()));
app.get("/hang", hang);
app.post("/upload", async (request, response) => response.send(await upload(request)));
app.get("/download", (_, response) => response.send(download()));
app.get("/events", (_, response) => subscribe(response));

export const server = app.listen(port);
export const webSockets = new WebSocketServer({ server, path: "/ws" });
webSockets.on("connection", (client) => client.on("error", console.error));
