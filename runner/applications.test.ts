import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, test } from "vitest";
import { DEBIAN_BASE, isPrivateEngine } from "../scripts/testing/example-images.ts";
import { folderWith } from "../scripts/testing/folder.ts";
import { FAULTY, gskit, REFERENCE, testWith } from "../scripts/testing/gskit.ts";
import { leftoversOf } from "../scripts/testing/leftovers.ts";
import { lacks } from "../scripts/testing/needs.ts";
import { profileNames } from "../suites/model/profiles.ts";

const faulty = (fault) => ["--env", `FAULT=${fault}`, "--", "node", FAULTY];
const logsOf = ({ runs }) =>
  runs.flatMap(({ events }) => events.flatMap(({ type, text }) => (type === "log" ? [text] : [])));

describe.concurrent("profiles", () => {
  test.for(profileNames)("%s is explained", async (name, { expect }) => {
    expect((await gskit(["explain", name])).stdout).toMatch(/Signal .+Sent to .+Grace period .+Routing lag /s);
  });

  test("kubernetes skips the second signal unless it is required", async ({ expect }) => {
    const flags = ["--profile", "kubernetes", "--only", "signal"];
    const [skipped, required] = await Promise.all(
      [[], ["--require", "signal/second"]].map((more) =>
        testWith([...flags, ...more, ...faulty("ignores-second-signal")]),
      ),
    );
    expect([skipped.code, skipped.rule("signal/second").status, required.others]).toEqual([
      0,
      "skip",
      { "signal/second": "fail" },
    ]);
    expect(skipped.stderr).toContain("as on kubernetes: SIGTERM with 30 s of grace, 2 s of routing lag");
  });

  test.skipIf(lacks("engine"))("heroku signals every process, and wants a repeat ignored", async ({ expect }) => {
    const { others, rule, stderr } = await testWith([
      "--profile",
      "heroku",
      "--only",
      "signal,http/in-flight",
      "--image",
      "gskit-test/shell-form",
    ]);
    expect([others, rule("signal/second").advice.id], stderr).toEqual([{ "signal/second": "fail" }, "aborted"]);
  });

  test.skipIf(lacks("engine"))("fly sends SIGINT whatever the image says", async ({ expect }) => {
    const { code, result } = await testWith([
      "--profile",
      "fly",
      "--only",
      "exit/status",
      "--image",
      "gskit-test/stops-on-sigquit",
    ]);
    expect([code, result.target.stopSignal, result.target.graceMs]).toEqual([0, "SIGINT", 5000]);
  });

  test.skipIf(process.platform !== "linux")("systemd waits for a server whose shell has died", async ({ expect }) => {
    const { others, stderr } = await testWith([
      "--profile",
      "systemd",
      "--only",
      "http/in-flight",
      "--",
      "sh",
      "-c",
      `node ${REFERENCE}; exit`,
    ]);
    expect(others, stderr).toEqual({});
  });
});

test.concurrent.for([
  ["readiness-fails-first", "1s", "pass"],
  ["readiness-fails-first", "3s", "too-brief"],
  ["lame-duck", "1s", "never-failed"],
])("readiness/withdrawn with %s and a lag of %s is %s", async ([fault, lag, outcome], { expect }) => {
  const { rule } = await testWith(["--ready", "/", "--routing-lag", lag, "--only", "readiness", ...faulty(fault)]);
  const { status, advice } = rule("readiness/withdrawn");
  expect(advice?.id ?? status).toBe(outcome);
});

test.concurrent.for([
  ["", {}],
  ["abandons", { "worker/job": "fail" }],
])("a local worker with FAULT=%s, watched by commands", async ([fault, statuses], context) => {
  const steps = [
    "--job-start",
    "run touch {{id}}.job",
    "--job-began",
    "run test -e {{id}}.begun",
    "--job-finished",
    "run test -e {{id}}.done",
  ];
  const command = ["--", "node", resolve("scripts/testing/fixtures/worker.cjs")];
  const { others, stderr, rule } = await testWith([...steps, ...command], { FAULT: fault }, folderWith(context));
  context.expect([others, rule("signal/forwarded").status], stderr).toEqual([statuses, "pass"]);
  context.expect(rule("worker/job").status).toBe(statuses["worker/job"] ?? "pass");
});

test.concurrent("a login in each start gives later requests its token and cookie, which stay secret", async ({
  expect,
}) => {
  const login = ["--setup", "token = POST /login => .auth.token", "--header", "Authorization: Bearer {{token}}"];
  const { others, result, stderr, stdout } = await testWith([
    ...login,
    "--slow",
    "/slow?t={{token}}",
    "--only",
    "http/in-flight",
    ...faulty("needs-login"),
  ]);
  expect(others, stderr).toEqual({});
  expect(logsOf(result)).toContain("/slow?t=*** Bearer *** ***");
  expect(stdout + stderr).not.toMatch(/[0-9a-f]{8}-[0-9a-f]{4}-/);
});

test.concurrent("init writes a file that requires what it found, and never overwrites it", async (context) => {
  const { expect } = context;
  const folder = folderWith(context);
  const args = ["init", "--env", "API_TOKEN=hunter22", ...faulty("no-drain")];
  expect((await gskit(args, {}, folder)).code).toBe(0);
  const text = readFileSync(join(folder, "gskit.yaml"), "utf8");
  expect(text).toMatch(/API_TOKEN: \$\{API_TOKEN\}.*ws: \/ws.*require: \[websocket, sse, mcp, http2, grpc\]/s);

  const again = await gskit(args, {}, folder);
  expect([again.code, readFileSync(join(folder, "gskit.yaml"), "utf8")]).toEqual([2, text]);
  expect((await testWith(["--only", "http/in-flight"], { API_TOKEN: "x" }, folder)).others).toEqual({
    "http/in-flight": "fail",
  });
});

test.concurrent("each of several targets is judged, even after one that cannot run", async (context) => {
  const targets = { broken: { command: "node -e process.exit(9)" }, good: { command: ["node", REFERENCE] } };
  const folder = folderWith(context, { "gskit.json": JSON.stringify({ only: "exit/status", targets }) });
  const { code, result } = await testWith([], {}, folder);
  context.expect([code, result.verdict]).toEqual([4, "inconclusive"]);
  context.expect(result.targets.map(({ target, verdict, error }) => [target.id, error?.message ?? verdict])).toEqual([
    ["broken", "The target exited with status 9 at start-up."],
    ["good", "pass"],
  ]);
});

describe.skipIf(lacks("compose")).concurrent("containers", () => {
  test("--build, with the container's own options, a task and a health check", async (context) => {
    const dockerfile =
      'FROM gskit-test/reference\nARG WORD\nENV WORD=$WORD\nHEALTHCHECK CMD test -e /shared/up\nENTRYPOINT ["false"]';
    const config = {
      build: ".",
      buildArg: { WORD: "built" },
      entrypoint: "sh -c",
      command: [
        "read m </shared/migrated; echo $WORD $m $(node -p 'process.getuid()'); : >/shared/up; exec node server.mjs",
      ],
      setup: ["task 'echo migrated >/shared/migrated'"],
      mount: "./shared:/shared",
      user: String(process.getuid()),
      memory: "256m",
      cpus: 1,
      readyHealthcheck: true,
      only: "exit/status",
    };
    const folder = folderWith(context, {
      Dockerfile: dockerfile,
      "shared/.keep": "",
      "gskit.json": JSON.stringify(config),
    });
    const { code, result, stderr } = await testWith([], {}, folder);
    context.expect([code, logsOf(result)[0]], stderr).toEqual([0, `built migrated ${process.getuid()}`]);
  });

  test("a failed build shows its output", async (context) => {
    const folder = folderWith(context, { Dockerfile: "FROM gskit-test/reference\nRUN echo no such package; exit 1" });
    const { code, stderr } = await gskit(["test", "--build", folder]);
    context.expect([code, stderr]).toEqual([4, context.expect.stringContaining("no such package")]);
  });

  test.for([
    ["a container", { image: "gskit-test/reference" }, "server.mjs"],
    ["a local process", {}, REFERENCE],
  ])("a listed dependency is reached by %s", async ([, target, script], context) => {
    const image = isPrivateEngine ? DEBIAN_BASE : "redis:7";
    const ping = "net.connect({{cache.port}}, '{{cache.host}}').end('get a\\r\\n').pipe(process.stdout)";
    const config = {
      ...target,
      command: ["sh", "-c", `node -e "${ping}" && exec node ${script}`],
      dependencies: {
        cache: { image, port: 6379, command: "redis-server --protected-mode no", readyCommand: "redis-cli ping" },
      },
      setup: "exec cache redis-cli set a hello => OK",
      only: "exit/status",
    };
    const { code, result, stderr, pid } = await testWith(
      [],
      {},
      folderWith(context, { "gskit.json": JSON.stringify(config) }),
    );
    context.expect([code, logsOf(result)[1], await leftoversOf(pid)], stderr).toEqual([0, "hello", []]);
  });
});
