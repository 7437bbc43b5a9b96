import { describe, expect, test } from "vitest";
import { BODY, evidence, HANG, HEAD, SLOW, Story, story } from "../../scripts/testing/story.ts";
import { inFlight } from "./in-flight.ts";

const hints = { slow: { method: "GET", path: "/slow" } };
const usual = (tookMs = 2000, status = 200, request = SLOW) => new Story("usual-slow").usual(request, tookMs, status);
const drain = () => story("drain");
const judge = (...timelines) => inFlight.judge(evidence(timelines));
const judgeSlow = (timeline, baseline = usual()) => inFlight.judge(evidence([timeline, baseline], { hints }));

describe("with no hint", () => {
  test("a held body that gets its usual answer passes, and says what went untested", () => {
    const verdict = judge(drain().exchange(BODY, { released: 760, to: 765, status: 404 }).exit(900));
    expect(verdict).toMatchObject({ status: "pass", untested: expect.stringContaining("handler cancellation") });
    expect(verdict.summary).toContain("404");
  });

  test("a held body that is cut fails, even before the kill call returns", () => {
    expect(judge(drain().exchange(BODY, { to: 3 }).exit(120))).toMatchObject({ status: "fail", cause: "no-drain" });
  });

  test("a 503 to a held POST fails, since it is unsafe to retry", () => {
    expect(judge(drain().exchange(BODY, { released: 760, to: 765, status: 503 }).exit(900)).status).toBe("fail");
  });

  test("a body that was answered without being finished was never held", () => {
    expect(judge(drain().exchange(BODY, { to: 20, status: 404 }).exit(120)).status).toBe("inconclusive");
  });

  test("a body that gskit was late to finish is not the server's loss", () => {
    expect(judge(drain().exchange(BODY, { to: 3000 }).probes(10, 2900, "refused").exit(3100)).status).toBe(
      "inconclusive",
    );
  });

  test("half a head earns a pass, and never a failure", () => {
    expect(judge(drain().exchange(HEAD, { released: 760, to: 765, status: 404 }).exit(900)).status).toBe("pass");
    const dropped = judge(drain().exchange(HEAD, { to: 5 }).exit(120));
    expect(dropped).toMatchObject({ status: "inconclusive", summary: expect.stringContaining("--slow") });
  });

  test("a short timer fails, and a short deadline does not", () => {
    const drained = drain().exchange(BODY, { released: 760, to: 765, status: 404 }).exit(1120);
    const held = story("stuck")
      .exchange({ ...BODY, purpose: "stuck" }, { to: 1000 })
      .exit(1120);
    expect(inFlight.followUp(evidence([drained, held])).map(({ id }) => id)).toEqual(["idle"]);
    expect(judge(drained, held, story("idle").exit(1120)).cause).toBe("short-timer");
    expect(judge(drained, held, story("idle").exit(120)).status).toBe("pass");
  });

  test("SIGKILL soon after a long delay is no timer", () => {
    const drained = drain().probes(10, 9000, 404).exchange(BODY, { released: 9760, to: 9765, status: 404 }).exit(9900);
    const held = story("stuck")
      .probes(10, 9000, 404)
      .exchange({ ...BODY, purpose: "stuck" }, { to: 10_020 })
      .killed();
    expect(judge(drained, held, story("idle").exit(9900)).status).toBe("pass");
  });

  test("a body that times out with no signal too is not the shutdown's loss", () => {
    const control = new Story("stuck-control").exchange({ ...BODY, purpose: "stuck" }, { to: 600 });
    expect(judge(drain().exchange(BODY, { to: 600 }).exit(720), control).status).toBe("inconclusive");
  });

  test("holding nothing passes nothing", () => {
    expect(judge(drain().exit(100)).status).toBe("inconclusive");
  });

  test("a hanging request that is dropped at once fails where nothing else could be held", () => {
    expect(judge(drain().exit(100), story("stuck").exchange(HANG, { to: 5 }).exit(100)).status).toBe("fail");
  });
});

describe("with --slow", () => {
  test.for([
    ["its usual answer", { to: 1900, status: 200 }, "pass", undefined],
    ["an answer of another length", { to: 1900, status: 200, bytes: 14 }, "pass", undefined],
    ["an empty 204, at the signal", { to: 20, status: 204, bytes: 0 }, "fail", "cancelled"],
    ["a redirect", { to: 1900, status: 302 }, "fail", "cancelled"],
    ["an error in a 200", { to: 1900, status: 200, bytes: 60 }, "fail", "cancelled"],
    ["a complete 503", { to: 20, status: 503 }, "warn", "unavailable"],
    ["a 500", { to: 1900, status: 500 }, "fail", "cancelled"],
    ["an empty 200", { to: 20, status: 200, bytes: 0 }, "fail", "cancelled"],
    ["a different 200, at the signal", { to: 20, status: 200, bytes: 9 }, "fail", "cancelled"],
    ["half a body", { to: 20, status: 200, outcome: "cut" }, "fail", "no-drain"],
    ["a supervisor's kill timer", { to: 1600 }, "fail", "short-deadline"],
  ])("%s", ([, fate, status, cause]) => {
    const verdict = judgeSlow(
      drain()
        .exchange(SLOW, fate)
        .probes(10, fate.to, "refused")
        .exit(fate.to + 120),
    );
    expect([verdict.status, verdict.cause]).toEqual([status, cause]);
  });

  test.for([
    [usual(2000, 404), "answers 404"],
    [usual(20), "is not slow"],
    [
      new Story("usual-slow").exchange({ ...SLOW, purpose: "usual-slow" }, { to: 10_000, outcome: "abandoned" }),
      "did not finish",
    ],
  ])("a wrong hint is reported, not passed (%#)", ([baseline, words]) => {
    const verdict = judgeSlow(drain().exchange(BODY, { released: 760, to: 765, status: 404 }).exit(900), baseline);
    expect(verdict).toMatchObject({ status: "inconclusive", summary: expect.stringContaining(words) });
  });

  test("a changed body is not blamed on the shutdown when the route's bodies vary anyway", () => {
    const changed = drain().exchange(SLOW, { to: 1900, status: 200, bytes: 60 }).exit(2000);
    expect(inFlight.followUp(evidence([changed, usual()], { hints })).map(({ id }) => id)).toEqual(["slow-variety"]);
    const varied = new Story("slow-variety").usual(SLOW, 2000, 200, 300);
    expect(inFlight.judge(evidence([changed, usual(), varied], { hints })).status).toBe("pass");
  });

  test("a request that raced the listener's close is not held against the server", () => {
    const raced = drain().exchange(SLOW, { to: 1900, status: 200 }).probes(10, 1000, 404);
    expect(
      judgeSlow(raced.exchange(SLOW, { from: 995, to: 1001 }).probes(1010, 1900, "refused").exit(2000)).status,
    ).toBe("pass");
  });

  test("a 503 to a later request is a refusal", () => {
    const refused = drain()
      .exchange(SLOW, { to: 1900, status: 200 })
      .exchange(SLOW, { from: 400, to: 402, status: 503 });
    expect(judgeSlow(refused.probes(10, 1900, 404).exit(2000)).status).toBe("pass");
  });
});

describe("a server that takes work until it dies", () => {
  const diesAt5 = () =>
    drain()
      .exchange(SLOW, { to: 1900, status: 200 })
      .exchange(SLOW, { from: 4000, to: 5000 })
      .probes(10, 5000, 404)
      .probes(5010, 5300, "closed")
      .exit(5300);
  const brief = (exitAt) => story("brief-drain").exchange(SLOW, { to: 1900, status: 200 }).exit(exitAt);

  test("is followed up", () => {
    expect(inFlight.followUp(evidence([diesAt5()])).map(({ id }) => id)).toEqual(["brief-drain"]);
  });

  test("fails if it dies at the same time with less to do", () => {
    expect(inFlight.judge(evidence([diesAt5(), usual(), brief(5120)], { hints }))).toMatchObject({
      status: "fail",
      cause: "fixed-sleep",
    });
  });

  test("passes if it was our own requests that kept it", () => {
    expect(inFlight.judge(evidence([diesAt5(), usual(), brief(2020)], { hints })).status).toBe("pass");
  });
});
