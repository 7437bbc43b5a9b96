import { setTimeout as sleep } from "node:timers/promises";
import Fastify from "fastify";

const app = Fastify();
app.get("/", async () => "ok\n");
app.get("/slow", () => sleep(2000, "done\n"));
app.get("/hang", () => new Promise(() => {}));

process.once("SIGTERM", () => app.close());
await app.listen({ host: "0.0.0.0", port: 8080 });
