import fc from "fast-check";
import { expect, test } from "vitest";
import { BODY, evidence, HANG, HEAD, SLOW, story } from "../scripts/testing/story.ts";
import { rules } from "../suites/index.ts";
import { judgeAll } from "./judge.ts";
import { plan } from "./plan.ts";
import { applySelection, overallVerdict } from "./policy.ts";
import { combine } from "./repeat.ts";

const check = (property) => fc.assert(property, { seed: 20_270_102, numRuns: 150 });
const time = (min, max) => fc.integer({ min, max });
const statusesOf = (timelines) =>
  Object.fromEntries([...judgeAll(rules, evidence(timelines))].map(([id, { status }]) => [id, status]));

const anyExchange = fc.record({
  request: fc.constantFrom(
    SLOW,
    HANG,
    BODY,
    HEAD,
    { ...SLOW, purpose: "probe" },
    ...[
      "websocket",
      "upload",
      "download",
      "keep-alive",
      "silent",
      "sse",
      "mcp",
      "h2-idle",
      "h2-work",
      "grpc-method",
    ].map((purpose) => ({ ...SLOW, purpose })),
  ),
  from: time(-500, 5000),
  lasts: time(0, 6000),
  status: fc.constantFrom(undefined, 101, 200, 404, 503),
});
const anyStory = fc.record({ exchanges: fc.array(anyExchange, { maxLength: 6 }), exitAt: fc.option(time(1, 9000)) });

function write(ids, { exchanges, exitAt }) {
  const timeline = story(...ids);
  for (const { request, from, lasts, status } of exchanges)
    timeline.exchange(request, { from, to: from + lasts, status });
  return exitAt ? timeline.exit(exitAt) : timeline.killed();
}

test("whatever the target does, the plan ends and every failure has its cause and evidence", () => {
  check(
    fc.property(fc.infiniteStream(anyStory), (stories) => {
      const timelines = [];
      for (
        let starts = plan(rules, evidence(timelines));
        starts.length > 0;
        starts = plan(rules, evidence(timelines))
      ) {
        timelines.push(
          ...starts.map((start) =>
            write(
              start.map(({ id }) => id),
              stories.next().value,
            ),
          ),
        );
        expect(timelines.length).toBeLessThan(35);
      }
      for (const rule of rules) {
        const { status, cause, evidence: proof } = rule.judge(evidence(timelines));
        if (status !== "fail" && status !== "warn") continue;
        expect(rule.causes).toHaveProperty(cause);
        expect(proof.length).toBeGreaterThan(0);
      }
    }),
  );
});

test("a correct server never fails, whatever its delay, its deadline and the engine's lag", () => {
  const habits = fc.record({ lame: time(0, 4000), timeout: time(2000, 5000), lag: time(0, 550), poll: time(0, 1750) });
  check(
    fc.property(habits, fc.constantFrom("refused", "closed", 503), ({ lame, timeout, lag, poll }, refusal) => {
      const listening = (timeline, until) => timeline.probes(10, lame, 404).probes(lame + 10, until, refusal);
      const drain = story("drain").exchange(BODY, { released: 760, to: 765, status: 404 });
      if (lame > 200) drain.exchange(BODY, { from: lame - 150, released: lame + 600, to: lame + 605, status: 404 });
      const statuses = statusesOf([
        listening(drain, lame + 765 + poll).exit(lame + 765 + poll + lag),
        listening(story("stuck"), lame + timeout)
          .exchange(HANG, { to: lame + timeout })
          .exit(lame + timeout + lag),
        story("second-signal")
          .signal(lame + 500)
          .exchange(HANG, { to: lame + 505 })
          .exit(lame + 505 + lag),
      ]);
      expect(Object.values(statuses).filter((status) => status === "fail" || status === "warn")).toEqual([]);
      expect(statuses).toMatchObject({
        "http/in-flight": "pass",
        "http/new-connections": "pass",
        "signal/second": "pass",
        "exit/deadline": "pass",
      });
    }),
  );
});

test("a server that dies at once is blamed once, and passes no rule about draining", () => {
  check(
    fc.property(time(1, 300), time(0, 550), (at, lag) => {
      const dying = (id, request) =>
        story(id)
          .exchange(request, { to: at })
          .probes(at, at + lag, "refused")
          .exit(at + lag);
      const {
        "signal/forwarded": forwarded,
        "http/in-flight": inFlight,
        ...rest
      } = statusesOf([dying("drain", BODY), dying("stuck", HANG)]);
      expect([forwarded, inFlight, ...new Set(Object.values(rest))]).toEqual(["pass", "fail", "skip"]);
    }),
  );
});

test("no rule passes with nothing recorded", () => {
  expect(new Set(Object.values(statusesOf([])))).toEqual(new Set(["inconclusive", "skip"]));
});

test("the longest scenario goes first", () => {
  expect(plan(rules, evidence([]))[0].map(({ id }) => id)).toEqual(["stuck"]);
});

test("each rule comes after the rules that block it", () => {
  const ids = rules.map(({ id }) => id);
  for (const [index, { blockedBy }] of rules.entries())
    expect(ids.slice(0, index)).toEqual(expect.arrayContaining(blockedBy));
});

test.for([
  [["pass", "warn", "skip"], false, "pass"],
  [["pass", "warn"], true, "fail"],
  [["fail", "inconclusive"], false, "fail"],
  [["pass", "inconclusive"], false, "inconclusive"],
  [["skip"], false, "inconclusive"],
])("%j with strict %s is %s", ([statuses, strict, verdict]) => {
  expect(
    overallVerdict(
      statuses.map((status) => ({ status })),
      strict,
    ),
  ).toBe(verdict);
});

test("skipping a failing rule does not turn the rules behind it green", () => {
  const selection = { selected: new Set(["exit/deadline"]), required: new Set(), levels: new Map() };
  expect(
    applySelection("exit/deadline", { status: "skip", summary: "", blockedBy: "http/in-flight" }, selection).status,
  ).toBe("inconclusive");
});

test("a rule that fails only sometimes fails, with its rate", () => {
  const [pass, fail] = [
    { status: "pass", summary: "Fine." },
    { status: "fail", summary: "Lost." },
  ];
  expect(combine([pass, fail, pass, fail, pass])).toEqual({
    status: "fail",
    summary: "Failed 2 of 5 times. Lost.",
    rate: { times: 2, of: 5 },
  });
});
