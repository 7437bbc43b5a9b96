import websocket from "@fastify/websocket";
import Fastify from "fastify";
import { port } from "../routes.mjs";
import { routes } from "./app.mjs";

const app = Fastify();
app.register(websocket);
process.on("SIGTERM", () => app.close());

await app.register(routes).listen({ port, host: "0.0.0.0" });
