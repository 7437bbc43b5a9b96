import express from "express";
import { WebSocketServer } from "ws";

const app = express();
app.get("/", (_request, response) => response.send("ok\n"));
app.get("/slow", (_request, response) => setTimeout(() => response.send("ok\n"), 2000));
app.get("/hang", () => {});
const server = app.listen(3000);

new WebSocketServer({ server, path: "/ws" }).on("connection", (socket) => {
  socket.on("error", console.error);
  socket.on("message", (data, binary) => socket.send(data, { binary }));
});

// The shutdown that the Express documentation gives, and no more.
if (process.env.CLOSE_ON) {
  process.on(process.env.CLOSE_ON, () => server.close(() => console.log("HTTP server closed")));
}
