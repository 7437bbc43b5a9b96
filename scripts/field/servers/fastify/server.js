import { setTimeout } from "node:timers/promises";
import closeWithGrace from "close-with-grace";
import Fastify from "fastify";

const app = Fastify({ logger: true });
app.get("/", async () => "ok\n");
app.get("/slow", () => setTimeout(2000, "ok\n"));
app.get("/hang", () => new Promise(() => {}));

// The default delay is 10 s, which would race the engine's SIGKILL.
closeWithGrace({ delay: 4000 }, async () => {
  await app.close();
});

await app.listen({ host: "0.0.0.0", port: 3000 });
