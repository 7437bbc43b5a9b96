import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { FAULTY, gskit, REFERENCE, testWith } from "../../scripts/testing/gskit.ts";
import { rules } from "../../suites/index.ts";

const folder = mkdtempSync(join(tmpdir(), "gskit-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.concurrent.for([
  [["test"], "Name a target"],
  [["test", "myapp"], 'Unexpected "myapp"'],
  [["test", "--imgae", "x"], "Did you mean --image?"],
  [["tset"], "Did you mean test?"],
  [["test", "--image", "x", "--build", "."], "--build cannot go with --image"],
  [["test", "--user", "0", "--", "node"], "--user applies only to a container"],
  [["test", "--image", "x", "--job-start", "run true"], "--job-start needs --job-began too"],
  [["test", "--image", "x", "--profile", "heroku", "--grace", "1m"], "Heroku allows at most 30 s"],
  [["test", "--image", "x", "--grace", "10"], "--grace needs a unit: 10s or 10ms"],
  [["test", "--image", "x", "--port", "http"], "--port takes a whole number"],
  [["test", "--image", "x", "--only", "http/inflight"], "Did you mean http/in-flight?"],
  [["test", "--image", "x", "--shutdown-timeout", "30s"], "longer than the 10 s grace period"],
  [["test", "--image", "x", "--env-file", "/no/such.env"], "cannot read /no/such.env"],
  [["test", "--image", "x", "--json", "/no/such/result.json"], "there is no folder /no/such"],
  [["test", "--signal", "TREM", "--", "node"], "SIGTREM is not a signal"],
  [["explain", "in-flight"], "Did you mean http/in-flight?"],
])("%j is refused in one line", async ([args, words], { expect }) => {
  const { code, stdout, stderr } = await gskit(args);
  expect({ code, stdout, lines: stderr.trim().split("\n") }).toEqual({
    code: 2,
    stdout: "",
    lines: [expect.stringContaining(words)],
  });
});

test("a missing engine is one message, and exit 4", async () => {
  const { code, stderr } = await gskit(["test", "--image", "x"], { DOCKER_HOST: `unix://${folder}/none.sock` });
  expect([code, stderr]).toEqual([
    4,
    expect.stringMatching(/^gskit: Cannot reach a Docker engine .*no such socket\.\nStart Docker.*\n$/),
  ]);
});

test("the help has examples and exit codes", async () => {
  const { code, stdout } = await gskit(["test", "--help"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/--shutdown-timeout.*Examples:.*Exit codes:/s)]);
});

test.concurrent.for(rules.map(({ id }) => id))(
  "%s is explained, and has its entry in the docs",
  async (id, { expect }) => {
    expect((await gskit(["explain", id])).stdout).toMatch(/Holds .+Test .+Cause .+Fix /s);
    expect(readFileSync("docs/rules.md", "utf8").match(/^### .*/gm)).toContain(`### \`${id}\``);
  },
);

test.concurrent("a failure shows its evidence, cause, fix and command, with no colour in a pipe", async ({
  expect,
}) => {
  const file = join(folder, "result.json");
  const { code, stdout } = await gskit(["test", "--json", file, "--env", "FAULT=no-drain", "--", "node", FAULTY]);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /Seen .*SIGTERM sent.*is cut.*Cause .*Fix .*Again +gskit test --env FAULT=no-drain --only http\/in-flight -- node /s,
  );
  expect(stdout).toContain("PID 1 behaviour");
  expect(stdout).not.toContain("\x1b");
  expect(stdout.replace(/ {2}Code .*(?= {2}Again)/s, "").split("\n").length).toBeLessThanOrEqual(24);
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ schemaVersion: 1, verdict: "fail" });
});

test.concurrent("NO_COLOR outranks FORCE_COLOR", async ({ expect }) => {
  expect((await gskit(["explain"], { FORCE_COLOR: "1", NO_COLOR: "" })).stdout).toContain("\x1b[");
  expect((await gskit(["explain"], { FORCE_COLOR: "1", NO_COLOR: "1" })).stdout).not.toContain("\x1b");
});

test.concurrent("--strict fails on a warning, here from an env file saved on Windows", async ({ expect }) => {
  const file = join(folder, "windows.env");
  writeFileSync(file, '\ufeffFAULT="error-status"\r\n');
  const { code, rule } = await testWith([
    "--strict",
    "--only",
    "exit/status",
    "--env-file",
    file,
    "--",
    "node",
    FAULTY,
  ]);
  expect([code, rule("exit/status").status, rule("signal/second").summary]).toEqual([1, "warn", "Not selected."]);
});

test.concurrent("--repeat catches a fault that shows only in some starts", async ({ expect }) => {
  const seen = join(folder, "seen");
  const script = `if [ -e ${seen} ]; then export FAULT=no-drain; fi; : >${seen}; exec node ${FAULTY}`;
  const { code, rule } = await testWith(["--repeat", "3", "--only", "http/in-flight", "--", "sh", "-c", script]);
  expect([code, rule("http/in-flight").rate]).toEqual([1, { times: 2, of: 3 }]);
});

test.concurrent("wrong hints are reported, and exit 3", async ({ expect }) => {
  const others = ["--upload", "/nope", "--download", "/", "--sse", "/", "--mcp", "/nope", "--grpc", "no.Such/Method"];
  const { code, rule } = await testWith([
    ...others,
    "--slow",
    "/",
    "--hang",
    "/slow",
    "--ws",
    "/nope",
    "--",
    "node",
    REFERENCE,
  ]);
  expect(code).toBe(3);
  expect(rule("http/in-flight").summary).toContain("--slow / is not slow");
  expect(rule("exit/deadline").summary).toContain("--hang /slow does not hang");
  expect(rule("websocket/close-frame").summary).toContain("--ws /nope does not upgrade");
  expect(rule("http/upload").summary).toContain("--upload /nope answers 404");
  expect(rule("http/download").summary).toContain("--download / sends 3 bytes");
  expect(rule("sse/end").summary).toContain("--sse / answers 200, but not with text/event-stream");
  expect(rule("mcp/end").summary).toContain("--mcp /nope answers 404");
  expect(rule("grpc/drain").summary).toContain("--grpc no.Such/Method answers UNIMPLEMENTED");
});

test.concurrent("credentials go only to hinted routes and reach no report, and a login wall is pointed out", async ({
  expect,
}) => {
  const flags = ["--only", "http/in-flight", "--slow", "/slow", "--header", "Authorization: Bearer t0ps3cretvalue"];
  const { stdout, stderr, result } = await testWith([...flags, "--env", "FAULT=login-wall", "--", "node", FAULTY]);
  const logs = result.runs.flatMap(({ events }) => events).filter(({ type }) => type === "log");
  expect(new Set(logs.map(({ text }) => text).filter((text) => text.includes("***")))).toEqual(
    new Set(["GET /slow ***"]),
  );
  expect(stdout + stderr).not.toContain("t0ps3cretvalue");
  expect(stderr).toMatch(/GET \/ → 302.*login wall/s);
});

test.concurrent("an env file is for the target, not for gskit's own Node", async ({ expect }) => {
  const file = join(folder, "app.env");
  writeFileSync(file, "NODE_OPTIONS=--require=/app/tracing.js\n");
  expect((await gskit(["test", "--env-file", file])).stderr).toContain("Name a target");
});
