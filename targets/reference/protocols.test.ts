import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, test } from "vitest";
import { failing } from "../../scripts/testing/expected.ts";
import { EVERY_HINT, FAULTY, gskit, QUICK, testWith } from "../../scripts/testing/gskit.ts";
import { lacks } from "../../scripts/testing/needs.ts";

const withFault = (fault, ...flags) => testWith([...QUICK, ...flags, "--env", `FAULT=${fault}`, "--", "node", FAULTY]);
const NO_HTTP1 = { "http/keep-alive": "skip" };

describe.concurrent.for(["http2-only", "grpc-only"])("a server that is %s", (only) => {
  test("is judged on the core rules, with no hint", async ({ expect }) => {
    const { others, stderr } = await withFault(only);
    expect(others, stderr).toEqual(NO_HTTP1);
    expect(stderr).toMatch(only === "grpc-only" ? "gRPC only" : "HTTP/2 only");
  });

  test.for([
    ["ignores-second-signal", { "signal/second": "fail", ...NO_HTTP1 }],
    [only === "grpc-only" ? "no-deadline,endless-grpc" : "no-deadline", { "exit/deadline": "fail", ...NO_HTTP1 }],
    ["sleep-then-exit", failing("http/in-flight")],
  ])("is caught with %s", async ([fault, statuses], { expect }) => {
    const { others, stderr } = await withFault(
      `${only},${fault}`,
      "--slow",
      only === "grpc-only" ? "/demo.Demo/Slow" : "/slow",
    );
    expect(others, stderr).toEqual(statuses);
  });
});

test.concurrent.for([
  ["sweeps-idle-once", "http/keep-alive"],
  ["waits-for-silent", "http/slow-client"],
  ["endless-sse", "sse/end"],
  ["endless-mcp", "mcp/end"],
])("%s, with no deadline to end it, fails %s and no other connection's rule", async ([fault, id], { expect }) => {
  const { others, stderr } = await withFault(`${fault},no-deadline`);
  expect(others, stderr).toEqual({ [id]: "fail", "exit/deadline": "fail" });
});

test.concurrent("a WebSocket that wants a subprotocol and a login gets them, and the login stays secret", async ({
  expect,
}) => {
  const flags = ["--only", "websocket", "--ws", "/ws"];
  expect((await withFault("wants-a-login", ...flags)).rule("websocket/close-frame").summary).toContain("--ws-message");
  const { code, stdout } = await withFault(
    "wants-a-login,no-close-frame",
    ...flags,
    "--ws-protocol",
    "chat.v2",
    "--ws-message",
    "let me in",
  );
  expect([code, stdout.includes("let me in")]).toEqual([1, false]);
});

test.concurrent.for([
  ["read-timeout", "http/upload", "pass"],
  ["cancels-grpc", "grpc/drain", "fail"],
  ["sweeps-idle-once", "http/keep-alive", "warn"],
])("a lame-duck delay changes no verdict: %s", async ([fault, id, status], { expect }) => {
  const { rule, stderr } = await withFault(
    fault,
    "--grace",
    "8s",
    "--only",
    id,
    "--grpc",
    "demo.Demo/Slow",
    "--env",
    "LAME_DUCK_MS=3000",
  );
  expect(rule(id).status, stderr).toBe(status);
});

test.concurrent("an HTTP/2 stream that is reset with no error is not taken for one that ended", async ({ expect }) => {
  const { rule } = await withFault("http2-only,cuts-sse", "--only", "sse");
  expect(rule("sse/end").advice.id).toBe("cut");
});

test.concurrent("--tls against clear text says so at once", async ({ expect }) => {
  const { code, stderr } = await gskit(["test", "--tls", "--", "node", FAULTY]);
  expect([code, stderr]).toEqual([4, expect.stringContaining("does not speak TLS")]);
});

test.concurrent("a hinted route gets its method and body", async ({ expect }) => {
  const listen = '{"id":1,"method":"subscriptions/listen"}';
  const { rule } = await withFault("", "--only", "sse", "--sse", "POST /mcp", "--body", listen);
  expect(rule("sse/end").summary).toContain("The stream on /mcp was ended");
});

describe.skipIf(lacks("openssl")).concurrent("over TLS", () => {
  const folder = mkdtempSync(join(tmpdir(), "gskit-"));
  const [own, other] = ["own", "other"].map((name) => join(folder, name));
  const secure = ["--env", `TLS_CERT=${own}.crt`, "--env", `TLS_KEY=${own}.key`];
  beforeAll(() => {
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost".split(
      " ",
    );
    for (const path of [own, other])
      execFileSync("openssl", [...request, "-keyout", `${path}.key`, "-out", `${path}.crt`], { stdio: "ignore" });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.for([
    ["--tls", ["--tls"]],
    ["a CA file", ["--ca", `${own}.crt`]],
    ["no flag", []],
  ])("every rule passes with %s", async ([, flags], { expect }) => {
    const { result, stderr } = await withFault("", ...secure, ...EVERY_HINT, ...flags);
    expect(
      result.rules.filter(({ status }) => status === "pass"),
      stderr,
    ).toHaveLength(16);
    expect(result.verdict).toBe("pass");
  });

  test("a certificate from another authority is one clear message", async ({ expect }) => {
    const { code, stderr } = await gskit(["test", ...secure, "--ca", `${other}.crt`, "--", "node", FAULTY]);
    expect([code, stderr]).toEqual([4, expect.stringContaining("does not verify against --ca")]);
  });
});
