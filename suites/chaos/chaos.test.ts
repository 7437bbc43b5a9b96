import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BODY, evidence, Story, story } from "../../scripts/testing/story.ts";
import { rules } from "../index.ts";
import { stopOf } from "../model/stop.ts";
import { plansFrom } from "./generate.ts";
import { judgeRun } from "./judge.ts";
import { entriesOf } from "./ledger.ts";
import { simplerPlans } from "./simplify.ts";
import { Tally } from "./tally.ts";

const QUICK = { purpose: "on-new", method: "GET", path: "/" };
const HELD = { ...BODY, purpose: "on-kept" };
const SOCKET = { purpose: "websocket", method: "GET", path: "/ws" };
const known = (hold, status) => ({ hold, status, bytes: 10, isSteady: true, tookMs: 1 });
const survey = { quick: known(undefined, 200), held: [known("half-body", 404)], isHttp1: true, socket: () => {} };

/** A server that serves until the signal, and exits at 2 s. */
const stopping = () => story("run").probes(-600, 0, 404).probes(10, 1900, "refused").exit(2000);

function settle(timeline, { faults = [], settings = {}, troubles = [], lagMs = 0 } = {}) {
  const facts = {
    stop: stopOf(timeline, 10_000),
    plan: { faults },
    settings: evidence([], settings).settings,
    survey,
    troubles: new Set(troubles),
    lagMs,
  };
  const entries = entriesOf(facts).filter(({ exchange }) => exchange.purpose !== "usual");
  const verdicts = judgeRun(facts, entries, new Story("survey").usual(QUICK, 1, 200));
  const broken = [...verdicts].flatMap(([id, { status }]) => (status === "pass" ? [] : [id]));
  return {
    entries,
    verdicts,
    outcome: [entries.find(({ exchange }) => exchange.purpose !== "probe")?.fate, ...broken].join(" ").trim(),
  };
}

describe("the ledger", () => {
  const frozen = (timeline) =>
    timeline.at(-300, { type: "milestone", name: "freeze" }).at(5, { type: "milestone", name: "thaw" });
  const starved = { faults: [{ kind: "starved-cpu", amount: 5 }] };

  test.for([
    [
      "a held request that finishes",
      stopping().exchange(HELD, { from: -300, released: 200, to: 205, status: 404 }),
      {},
      "completed",
    ],
    [
      "one that is cut after a later one was served",
      stopping().exchange(HELD, { from: -300, to: 10 }),
      {},
      "lost http/in-flight",
    ],
    ["one that crosses the idle close", stopping().exchange(HELD, { from: -60, to: 50 }), {}, "idle-close"],
    [
      "one that sat in the accept queue",
      story("run").probes(-600, -500, 404).exchange(QUICK, { from: -450, to: 10 }).exit(100),
      {},
      "accept-queue",
    ],
    [
      "one that was sent to a frozen server",
      frozen(stopping()).exchange(HELD, { from: -290, to: 10 }),
      {},
      "idle-close",
    ],
    [
      "one that a starved server may not have read",
      stopping().exchange(HELD, { from: -300, to: 10 }),
      starved,
      "idle-close",
    ],
    [
      "one that gskit may have been late with",
      stopping().exchange(HELD, { from: -300, to: 10 }),
      { lagMs: 400 },
      "idle-close",
    ],
    [
      "a response that is cut short",
      stopping().exchange(QUICK, { from: -1, to: 1, status: 200, outcome: "cut" }),
      {},
      "lost http/in-flight",
    ],
    ["a 500", stopping().exchange(QUICK, { from: 5, to: 9, status: 500 }), {}, "lost http/in-flight"],
    [
      "a 500 that the load also caused before",
      stopping().exchange(QUICK, { from: 5, to: 9, status: 500 }),
      { troubles: [500] },
      "induced",
    ],
    [
      "a cut by a second signal that kills",
      stopping().signal(20).exchange(HELD, { from: -300, to: 25 }),
      {},
      "induced",
    ],
    [
      "a cut by one that should be ignored",
      stopping().signal(20).exchange(HELD, { from: -300, to: 25 }),
      { settings: { secondSignal: "ignored" } },
      "lost signal/second",
    ],
    [
      "a settled WebSocket with no Close frame",
      stopping().exchange(SOCKET, { from: -400, to: 10, status: 101, outcome: "cut" }),
      {},
      "lost websocket/close-frame",
    ],
    [
      "one that opened with the signal",
      stopping().exchange(SOCKET, { from: -5, to: 10, status: 101, outcome: "cut" }),
      {},
      "accept-queue",
    ],
    ["a server that ignores the signal", story("run").probes(-100, 1000, 404).killed(), {}, "signal/forwarded"],
    [
      "a stuck body that outlasts the grace period",
      story("run")
        .probes(10, 500, "refused")
        .exchange({ ...BODY, purpose: "stuck" }, { to: 10_100 })
        .killed(),
      {},
      "induced exit/deadline",
    ],
  ])("%s", ([, timeline, options, outcome]) => {
    expect(settle(timeline, options).outcome).toBe(outcome);
  });

  test("every request gets one fate, and a failure names a cause that its rule explains", () => {
    const exchange = fc.record({
      request: fc.constantFrom(
        QUICK,
        HELD,
        SOCKET,
        { ...HELD, purpose: "on-session" },
        { ...BODY, purpose: "stuck" },
        { ...QUICK, purpose: "sse" },
      ),
      from: fc.integer({ min: -600, max: 600 }),
      lasts: fc.integer({ min: 0, max: 11_000 }),
      status: fc.constantFrom(undefined, 101, 200, 404, 500, 503),
    });
    const property = fc.property(fc.array(exchange, { maxLength: 8 }), fc.boolean(), (exchanges, isKilled) => {
      const timeline = isKilled ? story("run").probes(-600, 0, 404).probes(10, 500, "refused").killed() : stopping();
      for (const { request, from, lasts, status } of exchanges)
        timeline.exchange(request, { from, to: from + lasts, status });
      const { entries, verdicts } = settle(timeline);
      const tally = new Tally();
      for (const entry of entries) tally.add(entry.fate, entry.exchange.beganAt);
      expect(tally.requests.sent).toBe(
        timeline.events.filter(({ type, purpose }) => type === "request" && purpose !== "usual").length,
      );
      for (const [id, { cause }] of verdicts)
        if (cause) expect(rules.find((rule) => rule.id === id).causes).toHaveProperty(cause);
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });
});

describe("plans", () => {
  const means = {
    settings: evidence([]).settings,
    survey,
    driver: { can: { freeze: true, limitCpu: false }, info: { kind: "process" } },
    repeatsSignals: false,
  };
  const take = (seed, bounds) => {
    const plans = plansFrom(seed, means, { startUpMs: undefined, ...bounds });
    return Array.from({ length: 10 }, () => plans.next().value);
  };

  test("follow from the seed, keep within their bounds, and use only what the target allows", () => {
    const bounds = fc.record({
      connections: fc.integer({ min: 1, max: 500 }),
      rate: fc.integer({ min: 1, max: 5000 }),
    });
    const property = fc.property(fc.nat(), bounds, (seed, { connections, rate }) => {
      const plans = take(seed, { connections, rate });
      expect(take(seed, { connections, rate })).toEqual(plans);
      for (const { clients, faults, moment } of plans) {
        expect(clients.reduce((sum, { count }) => sum + count, 0)).toBeLessThanOrEqual(connections);
        const quick = clients.filter(({ kind }) => ["new", "keep-alive"].includes(kind));
        expect(quick.reduce((sum, { count, pauseMs }) => sum + (1000 * count) / pauseMs, 0)).toBeLessThanOrEqual(
          rate + 1e-6,
        );
        expect([moment, ...[...clients, ...faults].map(({ kind }) => kind)].join()).not.toMatch(
          /start-up|http2|starved|burst|dependency/,
        );
      }
    });
    fc.assert(property, { seed: 8, numRuns: 100 });
  });

  test("only ever shrink", () => {
    const sizeOf = ({ clients, faults }) => clients.reduce((sum, { count }) => sum + count, faults.length);
    for (const plan of take(1, { connections: 32, rate: 300 }))
      for (const simpler of simplerPlans(plan)) expect(sizeOf(simpler)).toBeLessThan(sizeOf(plan));
  });
});
