import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { follow } from "../../../scripts/testing/base-images.ts";
import { gskit } from "../../../scripts/testing/gskit.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { freePort, isListening } from "../process/ports.ts";
import { connectEngine } from "./engine.ts";

const LOGIN = { username: "tester", password: "open:sesame" };
const HTPASSWD = "tester:$2y$04$NAtKj7WEjfvY0gSPl4kZs.3qjNDwdZ0rQJqaje/952BOE8ZCFbZxK";

describe.skipIf(lacks("engine", "adjacent", "registry"))("pulling from a private registry", () => {
  let folder, registry, host, image, docker;

  function pullWith(name, config, wanted = image) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "config.json"), JSON.stringify(config));
    const env = { DOCKER_CONFIG: join(folder, name), PATH: `${folder}:${process.env.PATH}` };
    return gskit(["test", "--image", wanted, "--only", "signal/forwarded"], env);
  }
  const stored = () => ({ auths: { [host]: { auth: btoa(`${LOGIN.username}:${LOGIN.password}`) } } });

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "gskit-"));
    const port = await freePort();
    host = `127.0.0.1:${port}`;
    image = `${host}/team/app:1`;
    const auth = { htpasswd: { realm: "test", path: join(folder, "htpasswd") } };
    writeFileSync(auth.htpasswd.path, HTPASSWD);
    const config = {
      version: "0.1",
      storage: { filesystem: { rootdirectory: join(folder, "data") } },
      http: { addr: host },
      auth,
    };
    writeFileSync(join(folder, "config.yml"), JSON.stringify(config));
    registry = spawn("docker-registry", ["serve", join(folder, "config.yml")], { stdio: "ignore" });
    await vi.waitUntil(() => isListening(port), { timeout: 20_000 });

    ({ docker } = await connectEngine(process.env));
    await docker.getImage("gskit-test/distroless").tag({ repo: `${host}/team/app`, tag: "1" });
    await follow(docker, await docker.getImage(image).push({ authconfig: LOGIN }));
    await docker.getImage(image).remove();
  }, 120_000);

  afterEach(async () => {
    const pulled = await docker.listImages({ filters: { reference: [image] } });
    if (pulled.length > 0) await docker.getImage(image).remove();
  });

  afterAll(() => {
    registry?.kill();
    rmSync(folder, { recursive: true });
  });

  test("works with a stored login, and shows progress", async () => {
    const { code, stderr } = await pullWith("stored", stored());
    expect([code, stderr]).toEqual([0, expect.stringMatching(/Pulling .*Pulled /s)]);
  });

  test("works with a credential helper", async () => {
    const answer = JSON.stringify({ Username: LOGIN.username, Secret: LOGIN.password });
    writeFileSync(
      join(folder, "docker-credential-test"),
      `#!/bin/sh\n[ "$1 $(cat)" = "get ${host}" ] && echo '${answer}'\n`,
      { mode: 0o755 },
    );
    expect((await pullWith("helper", { credHelpers: { [host]: "test" } })).code).toBe(0);
  });

  test("with no login, says to log in", async () => {
    const { code, stderr } = await pullWith("anonymous", {});
    expect([code, stderr]).toEqual([4, expect.stringMatching(/could not pull it.*docker login/s)]);
  });

  test("an image that does not exist is one message", async () => {
    const { code, stderr } = await pullWith("missing", stored(), `${host}/team/nothing`);
    expect([code, stderr]).toEqual([4, expect.stringMatching(/has no image .*nothing.*not found/)]);
  });
});
