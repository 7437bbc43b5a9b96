import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { inTemporaryFolder } from "../../scripts/testing/base-images.ts";
import { failing } from "../../scripts/testing/expected.ts";
import { HINTS, QUICK, testWith } from "../../scripts/testing/gskit.ts";
import { buildImage } from "../../scripts/testing/images.ts";
import { lacks } from "../../scripts/testing/needs.ts";
import { connectEngine } from "../drivers/container/engine.ts";

const FLAGS = [...QUICK, ...HINTS, "--upload", "/upload", "--download", "/download", "--env", "GRACE=5s"];
const run = (image, ...flags) => testWith(["--image", `gskit-test/${image}`, ...FLAGS, ...flags]);

describe.skipIf(lacks("engine", "go")).concurrent("Go's net/http", () => {
  beforeAll(async () => {
    const { docker } = await connectEngine(process.env);
    await inTemporaryFolder(async (folder) => {
      const env = { ...process.env, CGO_ENABLED: "0", GOOS: "linux" };
      execFileSync("go", ["build", "-buildvcs=false", "-o", join(folder, "server"), "."], {
        cwd: import.meta.dirname,
        env,
      });
      await buildImage(docker, folder, "gskit-test/go", readFileSync(join(import.meta.dirname, "Dockerfile"), "utf8"));
      await buildImage(docker, folder, "gskit-test/go-shell-form", "FROM gskit-test/go\nCMD /server; exit");
    });
  }, 180_000);

  test.for([
    ["as it is", []],
    ["with a lame-duck delay", ["--env", "LAME_DUCK=1s", "--grace", "6s"]],
  ])("the correct form passes %s", async ([, flags], { expect }) => {
    const { others, stderr } = await run("go", "--shutdown-timeout", "3s", ...flags);
    expect(others, stderr).toEqual({});
  });

  test.for([
    ["no-handler", failing("http/in-flight"), "no-handler"],
    ["cancelled-context", failing("http/in-flight"), "cancelled-context"],
    ["fatal-on-closed", failing("http/in-flight"), "fatal-on-closed"],
    ["main-does-not-wait", failing("http/in-flight"), "no-drain"],
    ["base-context", failing("http/in-flight"), "cancelled"],
    ["no-deadline", { "exit/deadline": "fail" }, "no-deadline"],
    ["unbounded-waitgroup", { "exit/deadline": "fail" }, "unbounded-wait", "--shutdown-timeout", "3s"],
    ["timeout-equals-grace", { "exit/deadline": "fail" }, "equals-grace", "--shutdown-timeout", "5s"],
    ["stop-not-called", { "signal/second": "fail" }, "swallowed"],
    ["websockets-never-closed", { "websocket/close-frame": "fail" }, "dropped"],
    ["websockets-not-awaited", { "websocket/close-frame": "fail" }, /dropped|not-awaited/],
    ["endless-sse", { "sse/end": "warn" }, "endless"],
    ["no-read-header-timeout", { "http/slow-client": "warn" }, "silent"],
  ])("%s", async ([mistake, statuses, cause, ...flags], { expect }) => {
    const { others, result, stderr } = await run("go", "--env", `MISTAKE=${mistake}`, ...flags);
    expect(others, stderr).toEqual(statuses);
    expect(result.rules.find(({ advice }) => advice).advice.id, stderr).toMatch(cause);
  });

  test("shell-form CMD", async ({ expect }) => {
    const { others, rule, stderr } = await run("go-shell-form");
    expect(others, stderr).toEqual(failing("signal/forwarded"));
    expect(rule("signal/forwarded")).toMatchObject({
      advice: { id: "shell-swallows" },
      afterFix: { summary: expect.stringContaining("is enough") },
    });
  });
});
