import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { registryOf } from "./credentials.ts";
import { connectionOptions, locateEngine } from "./locate.ts";

const DOCKER_CONFIG = mkdtempSync(join(tmpdir(), "gskit-"));
afterAll(() => rmSync(DOCKER_CONFIG, { recursive: true }));
writeFileSync(join(DOCKER_CONFIG, "config.json"), '\ufeff{"currentContext": "current"}\r\n');
for (const name of ["current", "named"]) {
  const folder = join(DOCKER_CONFIG, "contexts/meta", createHash("sha256").update(name).digest("hex"));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "meta.json"), JSON.stringify({ Endpoints: { docker: { Host: `unix:///${name}.sock` } } }));
}

test("the engine is chosen in the docker command's order", () => {
  const urlWith = (env) => locateEngine({ DOCKER_CONFIG, ...env }).url;
  expect(urlWith({ DOCKER_HOST: "tcp://localhost:1", DOCKER_CONTEXT: "named" })).toBe("tcp://localhost:1");
  expect(urlWith({ DOCKER_CONTEXT: "named" })).toBe("unix:///named.sock");
  expect(urlWith({})).toBe("unix:///current.sock");
  expect(urlWith({ DOCKER_CONTEXT: "default" })).toMatch(/docker\.sock$/);
  expect(() => urlWith({ DOCKER_CONTEXT: "missing" })).toThrow('"missing" does not exist');
});

test("an address with no scheme or port is completed", () => {
  expect(connectionOptions({ url: "localhost", source: "" })).toEqual({
    protocol: "http",
    host: "localhost",
    port: 2375,
  });
  expect(() => connectionOptions({ url: "ftp://x", source: "DOCKER_HOST" })).toThrow("not an engine address");
});

test.for([
  ["nginx", "https://index.docker.io/v1/"],
  ["team/app:1", "https://index.docker.io/v1/"],
  ["docker.io/team/app", "https://index.docker.io/v1/"],
  ["ghcr.io/team/app", "ghcr.io"],
  ["localhost:5000/app", "localhost:5000"],
])("%s comes from %s", ([image, registry]) => {
  expect(registryOf(image)).toBe(registry);
});
