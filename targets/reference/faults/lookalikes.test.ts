import { describe, test } from "vitest";
import { FAULTY, HINTS, testWith } from "../../../scripts/testing/gskit.ts";
import { lacks } from "../../../scripts/testing/needs.ts";

const correct = [
  ["lame-duck", "--shutdown-timeout", "3s"],
  ["refuses-with-503"],
  ["readiness-fails-first"],
  ["exits-143"],
  ["drains-on-sigquit", "--signal", "quit"],
  ["closes-with-1012"],
  ["closes-with-no-code"],
  ["polls-for-the-end"],
  ["answers-idle-once-more"],
  ["two-goaways"],
  ["answers-503-at-deadline", "--shutdown-timeout", "3s"],

  ["ignores-second-signal", "--second-signal", "ignored"],
];

describe.skipIf(lacks("engine"))("correct behaviour raises no alarm", () => {
  describe.for([
    { way: "with hints", hints: HINTS },
    { way: "with none", hints: [] },
  ])("$way", ({ hints }) => {
    test.concurrent.for(correct)("%s", async ([name, ...flags], { expect }) => {
      const { result, stderr } = await testWith([
        "--image",
        "gskit-test/faulty",
        "--env",
        `FAULT=${name}`,
        ...hints,
        ...flags,
      ]);
      expect(
        result.rules.filter(({ status }) => status !== "pass" && status !== "skip"),
        stderr,
      ).toEqual([]);
    });
  });
});

test.concurrent("a read timeout does not pass for a deadline", async ({ expect }) => {
  const { rule } = await testWith([
    "--only",
    "exit/deadline",
    "--env",
    "FAULT=read-timeout,no-deadline",
    "--",
    "node",
    FAULTY,
  ]);
  expect(rule("exit/deadline")).toMatchObject({ status: "inconclusive", summary: expect.stringContaining("--hang") });
});

test.concurrent("where nothing can be held, the message gives the flag to add", async ({ expect }) => {
  const { rule, code } = await testWith([
    "--env",
    "FAULT=ignores-bodies,no-drain",
    "--only",
    "http/in-flight",
    "--",
    "node",
    FAULTY,
  ]);
  expect([code, rule("http/in-flight").summary]).toEqual([3, expect.stringContaining("--slow")]);
});

test.concurrent("a server that waits only for forms is held by one", async ({ expect }) => {
  expect((await testWith(["--env", "FAULT=reads-only-forms", "--", "node", FAULTY])).others).toEqual({});
});

test.concurrent.for([
  ["", "pass"],
  ["no-drain", "fail"],
])("a server that is slow on every path needs no hint (%j)", async ([fault, status], { expect }) => {
  const { rule } = await testWith([
    "--only",
    "http/in-flight",
    "--env",
    `FAULT=slow-everywhere,${fault}`,
    "--",
    "node",
    FAULTY,
  ]);
  expect(rule("http/in-flight").status).toBe(status);
});

test.concurrent.for(["no-drain", "sleep-then-exit"])("%s is caught with no hint", async (fault, { expect }) => {
  const { rule } = await testWith(["--only", "http/in-flight", "--env", `FAULT=${fault}`, "--", "node", FAULTY]);
  expect(rule("http/in-flight").status).toBe("fail");
});

test.concurrent.for([
  ["2s", "too-late"],
  ["5s", "too-early"],
])("a 3.2 s deadline breaks a promise of %s", async ([promise, cause], { expect }) => {
  const flags = ["--only", "exit/deadline", "--shutdown-timeout", promise, "--env", "SHUTDOWN_TIMEOUT_MS=3200"];
  expect((await testWith([...flags, "--", "node", FAULTY])).rule("exit/deadline").advice.id).toBe(cause);
});

test.concurrent("answers that close the connection anyway do not hide one that is kept", async ({ expect }) => {
  const flags = ["--only", "http/keep-alive", "--slow", "/slow", "--env", "FAULT=closes-after-bodies,sweeps-idle-once"];
  expect((await testWith([...flags, "--", "node", FAULTY])).others).toEqual({ "http/keep-alive": "warn" });
});
