import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeAll } from "../../runner/judge.ts";
import { BODY, evidence, SLOW, Story, story } from "../../scripts/testing/story.ts";
import { inFlight } from "../http/in-flight.ts";
import { cleanupLogged } from "./logged.ts";
import { cleanupOrder } from "./order.ts";

const drained = () =>
  story("drain").exchange(BODY, { released: 750, to: 760, status: 404 }).probes(10, 800, "refused").exit(900);

describe("cleanup/logged", () => {
  const judge = (...lines) => {
    const timeline = drained();
    for (const [at, index, stream = "stdout"] of lines)
      timeline.at(at, { type: "milestone", name: `cleanup-${index}`, stream });
    return cleanupLogged.judge(evidence([timeline], { cleanupLogs: ["first", "second"] }));
  };

  test.for([
    [
      [
        [800, 0],
        [800, 1],
      ],
      "pass",
    ],
    [
      [
        [100, 1],
        [800, 0],
        [810, 1],
      ],
      "pass",
    ],
    [
      [
        [800, 1, "stderr"],
        [820, 0],
      ],
      "pass",
    ],
    [
      [
        [100, 1, "stderr"],
        [820, 0],
      ],
      "out-of-order",
    ],
    [
      [
        [800, 1],
        [801, 0],
      ],
      "out-of-order",
    ],
    [[[800, 0]], "missing"],
    [
      [
        [-50, 0],
        [800, 1],
      ],
      "missing",
    ],
  ])("%j is %s", ([lines, outcome]) => {
    const { status, cause } = judge(...lines);
    expect(cause ?? status).toBe(outcome);
  });

  test("it passes exactly when the lines are a subsequence of the log", () => {
    const property = fc.property(fc.array(fc.constantFrom(0, 1), { maxLength: 5 }), (log) => {
      expect(judge(...log.map((index, at) => [100 + at, index])).status).toBe(
        /0.*1/.test(log.join("")) ? "pass" : "fail",
      );
    });
    fc.assert(property, { seed: 11 });
  });
});

describe("cleanup/order", () => {
  const ORDERS = { purpose: "dependent", method: "GET", path: "/orders", hold: "dependency" };
  const WITNESS = { purpose: "witness", method: "GET", path: "/unused" };
  const paused = (fates, witnessed = true) => {
    const timeline = story("paused-dependencies")
      .usual(ORDERS, 5, 200)
      .at(-300, { type: "paused" })
      .at(400, { type: "resumed" });
    for (const fate of fates) timeline.exchange(ORDERS, { to: 420, ...fate });
    return timeline
      .exchange(WITNESS, { from: -90, to: -80, ...(witnessed ? { status: 404 } : { outcome: "abandoned" }) })
      .exit(3100);
  };
  const control = (status) => new Story("paused-control").exchange(ORDERS, { to: 500, status });
  const withDb = (timelines, hints = {}) => evidence(timelines, { dependencies: ["db"], hints });
  const judge = (...timelines) => cleanupOrder.judge(withDb([drained(), ...timelines]));

  test("requests that outlast the pause pass", () => {
    expect(judge(paused([{ status: 200 }, { status: 200 }])).status).toBe("pass");
  });

  test.for([{ status: 500 }, { status: 503 }, { to: 3000 }, { status: 200, bytes: 60 }])(
    "%j fails, unless the pause alone does that",
    (fate) => {
      const stopped = paused([{ status: 200 }, fate]);
      expect(cleanupOrder.followUp(withDb([drained(), stopped])).map(({ id }) => id)).toEqual(["paused-control"]);
      expect([judge(stopped, control(200)).status, judge(stopped, control(500)).status]).toEqual([
        "fail",
        "inconclusive",
      ]);
    },
  );

  test("requests that a lone worker never accepted are not held against it", () => {
    expect(judge(paused([{ status: 200 }, { to: 10 }], false)).status).toBe("pass");
  });

  test("a route that does not wait is untested, or a wrong hint", () => {
    const nothing = new Story("paused-dependencies").exchange(
      { ...ORDERS, purpose: "usual-dependent" },
      { to: 5, status: 200 },
    );
    expect(judge(nothing).status).toBe("skip");
    expect(cleanupOrder.judge(withDb([drained(), nothing], { uses: ORDERS })).summary).toContain(
      "does not wait for db",
    );
  });

  test.for([
    [900, { "http/in-flight": "skip", "cleanup/order": "fail" }],
    [20, { "http/in-flight": "fail", "cleanup/order": "skip" }],
  ])("a slow route that fails at %i ms is blamed once", ([to, statuses]) => {
    const slow = story("drain")
      .usual(SLOW, 1000, 200)
      .exchange(SLOW, { to, status: 500 })
      .probes(10, 800, "refused")
      .exit(1000);
    const verdicts = judgeAll([inFlight, cleanupOrder], withDb([slow, paused([{ status: 500 }]), control(200)]));
    expect(Object.fromEntries([...verdicts].map(([id, { status }]) => [id, status]))).toEqual(statuses);
  });

  test("where nothing else can be held, the pause shows whether the server drains", () => {
    const unheld = story("drain").probes(10, 100, "refused").exit(200);
    const statuses = [{ status: 200 }, { to: 20 }].map(
      (fate) => inFlight.judge(withDb([unheld, paused([fate]), control(200)])).status,
    );
    expect(statuses).toEqual(["pass", "fail"]);
  });
});
