import { resolve } from "node:path";
import { test } from "vitest";
import { measure } from "../scripts/bench/measure.ts";
import { GSKIT } from "../scripts/testing/gskit.ts";
import { lacks } from "../scripts/testing/needs.ts";

const LOCAL = ["--", "node", resolve("scripts/testing/fixtures/unruly.cjs")];
const CONTAINED = ["--image", "gskit-test/reference", "--memory", "100m", "--", "node", "unruly.cjs"];
const ONLY = ["--only", "http/in-flight,websocket/close-frame", "--grace", "5s"];
const BRIEFLY = ["--ready-timeout", "2s"];

// One at a time, since each takes all the CPU that it can get.
test.skipIf(lacks("engine", "time")).for([
  ["endless-body", LOCAL, 3, /INCONCLUSIVE/],
  ["endless-headers", [...BRIEFLY, ...LOCAL], 4, /not ready/],
  ["not-http", [...BRIEFLY, ...LOCAL], 4, /not ready/],
  ["logs", CONTAINED, 0, /PASS/],
  ["one-log-line", LOCAL, 0, /PASS/],
  ["message-flood", LOCAL, 3, /over 5000 frames/],
  ["ping-flood", LOCAL, 3, /over 5000 frames/],
  ["endless-message", ["--ws", "/", ...LOCAL], 3, /16 MiB/],
  ["fragment-flood", ["--ws", "/", ...LOCAL], 3, /over 5000 frames/],
  ["large-messages", LOCAL, 3, /16 MiB/],
  ["daemon", LOCAL, 4, /stay in the foreground/],
  ["crash", LOCAL, 4, /exited with status 70 before it was signalled/],
  ["crash", CONTAINED, 4, /status 70 before it was signalled. It had just been sent POST/],
  ["out-of-memory", CONTAINED, 1, /FAIL +http\/in-flight.*ran out of memory/s],
])("%s (%#) gives a verdict or a clear error, in under 300 MB", async ([mode, target, code, words], { expect }) => {
  const { status, stdout, stderr, peakMegabytes } = await measure([
    GSKIT,
    "test",
    ...ONLY,
    "--env",
    `MODE=${mode}`,
    ...target,
  ]);
  expect([status, stdout + stderr]).toEqual([code, expect.stringMatching(words)]);
  expect(peakMegabytes).toBeLessThan(300);
});
