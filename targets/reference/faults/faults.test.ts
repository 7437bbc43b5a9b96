import { describe, expect, test } from "vitest";
import { failing } from "../../../scripts/testing/expected.ts";
import { EVERY_HINT, FAULTY, HINTS, QUICK, REFERENCE, testWith } from "../../../scripts/testing/gskit.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { rules } from "../../../suites/index.ts";
import { connectionFaults } from "./connection-faults.ts";
import { faults } from "./faults.ts";

const skipped = (...ids) => Object.fromEntries(ids.map((id) => [id, "skip"]));

// For each fault: the statuses other than `pass`, and the cause that the advice names.
const expected = {
  "no-handler": [failing("signal/forwarded"), "no-handler"],
  "no-drain": [failing("http/in-flight"), "no-drain"],
  "sleep-then-exit": [failing("http/in-flight"), "fixed-sleep"],
  "short-deadline": [failing("http/in-flight"), "no-drain"],
  "cancels-requests": [failing("http/in-flight"), "cancelled"],
  "empty-responses": [failing("http/in-flight"), "cancelled"],
  "late-503": [{ "http/in-flight": "warn" }, "unavailable"],
  "keeps-accepting": [
    {
      "http/new-connections": "fail",
      ...skipped(
        "http/upload",
        "http/download",
        "http/keep-alive",
        "http/slow-client",
        "sse/end",
        "mcp/end",
        "http2/goaway",
        "grpc/drain",
      ),
    },
    "keeps-serving",
  ],
  "stalls-connections": [{ "http/new-connections": "fail" }, "stalled"],
  "no-close-frame": [{ "websocket/close-frame": "fail" }, "dropped"],
  "close-frames-not-awaited": [{ "websocket/close-frame": "fail" }, expect.stringMatching(/dropped|not-awaited/)],
  "websockets-left-open": [{ "websocket/close-frame": "fail" }, "never-closed"],
  "odd-close-code": [{ "websocket/close-frame": "warn" }, "odd-code"],
  "waits-for-every-peer": [{ "websocket/close-frame": "fail" }, "waits-for-peer"],
  "ignores-second-signal": [{ "signal/second": "fail" }, "swallowed"],
  "only-sigint-forces": [{ "signal/second": "warn" }, "only-interrupt"],
  "handler-used-once": [{ "signal/second": "fail" }, "swallowed"],
  "no-deadline": [{ "exit/deadline": "fail" }, "no-deadline"],
  "never-exits": [{ ...failing("exit/prompt"), "exit/deadline": "skip" }, "never-exits"],
  lingers: [{ "exit/prompt": "warn" }, "lingers"],
  "error-status": [{ "exit/status": "warn" }, "misleading"],
  "drops-uploads": [{ "http/upload": "fail" }, "dropped"],
  "cuts-downloads": [{ "http/download": "fail" }, "cut"],
  "sweeps-idle-once": [{ "http/keep-alive": "warn" }, "kept"],
  "waits-for-silent": [{ "http/slow-client": "warn" }, "silent"],
  "waits-for-half-head": [{ "http/slow-client": "warn" }, "half-head"],
  "endless-sse": [{ "sse/end": "warn" }, "endless"],
  "cuts-sse": [{ "sse/end": "warn" }, "cut"],
  "endless-mcp": [{ "mcp/end": "warn" }, "endless"],
  "mcp-without-result": [{ "mcp/end": "warn" }, "unanswered"],
  "no-goaway": [{ "http2/goaway": "warn" }, "untracked"],
  "forgets-http2": [{ "http2/goaway": "fail" }, "not-awaited"],
  "endless-grpc": [{ "grpc/drain": "warn" }, "endless"],
  "cancels-grpc": [{ "grpc/drain": "fail" }, "cancelled"],
};

// A process is not PID 1, so a signal with no handler kills it.
const asProcess = {
  "no-handler": [failing("http/in-flight"), "no-handler"],
  "handler-used-once": [{}, undefined],
};

test("every fault has its statuses listed, and every rule has a fault", () => {
  expect(Object.keys(expected)).toEqual(Object.keys(faults));
  const blamed = Object.values(expected).flatMap(([statuses]) =>
    Object.keys(statuses).filter((id) => statuses[id] !== "skip"),
  );
  // These need a database, a queue or a balancer. The examples, applications.test.ts and manifest.test.ts fail them.
  const elsewhere = ["cleanup/order", "cleanup/logged", "worker/job", "readiness/withdrawn", "rollout/no-loss"];
  expect(new Set([...blamed, ...elsewhere])).toEqual(new Set(rules.map(({ id }) => id)));
});

const ways = [
  { way: "reached directly", skip: lacks("engine", "adjacent"), reach: "direct" },
  { way: "on a published port", skip: lacks("engine"), reach: "published" },
  { way: "as a process", skip: false },
];

/** Each fault runs in one way, in turn, and in all where the way has mattered. GSKIT_EVERY_WAY=1 runs the rest. */
const inEveryWay = (fault) => process.env.GSKIT_EVERY_WAY || fault in asProcess || /cuts-downloads|stalls/.test(fault);

describe.for(ways)("$way", ({ way, skip, reach }) => {
  const runsHere = (fault, index) => inEveryWay(fault) || ways[index % ways.length].way === way;

  const target = (image, script) => (reach ? ["--reach", reach, "--image", image] : ["--", "node", script]);

  test.skipIf(skip).concurrent.for([
    { name: "with every hint", flags: [...EVERY_HINT, "--shutdown-timeout", "3s"], passes: 16, starts: 12 },
    { name: "with the core hints", flags: HINTS, passes: 15, starts: 5 },
    { name: "with none", flags: [], passes: 15, starts: 5 },
  ])("the reference passes every rule $name", async ({ flags, passes, starts }, { expect }) => {
    const { others, code, stderr, result } = await testWith([...flags, ...target("gskit-test/reference", REFERENCE)]);
    expect(others, stderr).toEqual({});
    expect(code).toBe(0);
    expect(result.rules.filter(({ status }) => status === "pass")).toHaveLength(passes);
    expect(result.runs.length, stderr).toBeLessThanOrEqual(starts);
  });

  test.skipIf(skip).concurrent.for(Object.keys(faults).filter(runsHere))("%s", async (fault, { expect }) => {
    const [statuses, cause] = (!reach && asProcess[fault]) || expected[fault];
    const hints = !reach || fault in connectionFaults || fault === "keeps-accepting" ? EVERY_HINT : HINTS;
    const args = [...QUICK, ...hints, "--env", `FAULT=${fault}`, ...target("gskit-test/faulty", FAULTY)];
    const { others, code, stderr, result } = await testWith(args);
    expect(others, stderr).toEqual(statuses);
    expect(result.rules.find(({ advice }) => advice)?.advice.id, stderr).toEqual(cause);
    expect(code).toBe(Object.values(statuses).includes("fail") ? 1 : 0);
  });
});
