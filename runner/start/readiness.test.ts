import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "vitest";
import { evidence } from "../../scripts/testing/story.ts";
import { Readiness } from "./readiness.ts";

test.for([
  ["that soon goes away is not taken for the usual answer", 1, {}, 200],
  ["that lasts is", Infinity, {}, 404],
  ["is waited out for longer if another start had a home page", 20, { hasHomePage: true }, 200],
])("a 404 %s", async ([, notFound, learnt, expected], { expect, onTestFinished }) => {
  let asked = 0;
  const server = createServer((_request, response) => response.writeHead(asked++ < notFound ? 404 : 200).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const target = { addresses: async () => [{ host: "127.0.0.1", port, servicePort: port, origin: "given" }] };
  const readiness = new Readiness(target, evidence([]).settings, learnt, { isVouchedFor: false, isHurried: false });
  expect((await readiness.wait(30_000)).status).toBe(expected);
});
