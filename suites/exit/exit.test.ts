import { describe, expect, test } from "vitest";
import { BODY, evidence, HANG, HEAD, SLOW, Story, story } from "../../scripts/testing/story.ts";
import { deadline } from "./deadline.ts";
import { prompt } from "./prompt.ts";
import { status } from "./status.ts";

describe("exit/deadline", () => {
  const cutAt = (at, request = HANG) => story("stuck").exchange({ ...request, purpose: "stuck" }, { to: at });
  const exitsAt = (at, request = HANG) =>
    cutAt(at, request)
      .probes(10, at, "refused")
      .exit(at + 120);
  const judge = (timelines, shutdownTimeoutMs) => deadline.judge(evidence(timelines, { shutdownTimeoutMs }));

  test("reports how long a stuck request was allowed", () => {
    expect(judge([exitsAt(1600)])).toMatchObject({ status: "pass", summary: expect.stringContaining("allowed 1.6 s") });
  });

  test.for([
    [2000, "too-early"],
    [3000, undefined],
    [3950, undefined],
    [4200, "too-late"],
  ])("an exit at %i ms against a 3 s promise", ([at, cause]) => {
    expect(judge([exitsAt(at)], 3000)).toMatchObject(cause ? { status: "fail", cause } : { status: "pass" });
  });

  test("the promise may count from the end of a lame-duck delay", () => {
    expect(judge([cutAt(5000).probes(10, 2000, 404).probes(2010, 5000, "refused").exit(5120)], 3000).status).toBe(
      "pass",
    );
  });

  test("needing SIGKILL fails, also when its own deadline wins the race by a hair", () => {
    expect(judge([cutAt(10_020).killed()]).status).toBe("fail");
    expect(judge([cutAt(10_005).killed(1)]).status).toBe("fail");
  });

  test("an exit in time passes though the engine reports it after the grace period", () => {
    expect(judge([cutAt(9930).killed(1)]).status).toBe("pass");
  });

  test("a read timeout is not a shutdown deadline", () => {
    const timedOut = (timeline) => timeline.exchange({ ...BODY, purpose: "stuck" }, { to: 4900, status: 408 });
    const stuck = timedOut(story("stuck")).exit(5050);
    expect(deadline.followUp(evidence([stuck]))).toHaveLength(1);
    expect(judge([stuck, timedOut(new Story("stuck-control"))], 8000).status).toBe("inconclusive");
  });

  test("half a head earns a pass if it was waited for, and never a failure", () => {
    expect(judge([cutAt(10_020, HEAD).killed()]).status).toBe("inconclusive");
    expect(judge([exitsAt(3000, HEAD)]).status).toBe("pass");
    expect(judge([exitsAt(5, HEAD)]).status).toBe("inconclusive");

    expect(
      judge([exitsAt(5000, HEAD), story("drain").exchange(HEAD, { released: 760, to: 765 }).exit(900)]).status,
    ).toBe("inconclusive");
  });

  test("a --hang route that answers is reported", () => {
    const timeline = exitsAt(3000, BODY).exchange(HANG, { from: -300, to: -295, status: 404 });
    const verdict = deadline.judge(evidence([timeline], { hints: { hang: HANG } }));
    expect(verdict).toMatchObject({ status: "inconclusive", summary: expect.stringContaining("answers 404") });
  });
});

describe("exit/prompt", () => {
  const drained = () => story("drain").exchange(SLOW, { to: 1900, status: 200 });
  const statusOf = (timeline) => prompt.judge(evidence([timeline])).status;

  test.for([
    [2450, "pass"],
    [4000, "pass"],
    [4600, "warn"],
  ])("work done at 1.9 s and an exit at %i ms", ([at, expected]) => {
    expect(statusOf(drained().probes(10, at, "refused").exit(at))).toBe(expected);
  });

  test("a lame-duck delay is not lingering", () => {
    expect(statusOf(drained().probes(10, 6000, 404).exit(6120))).toBe("pass");
    expect(statusOf(drained().probes(10, 6000, 503).exit(6120))).toBe("pass");
  });

  test("never exiting fails", () => {
    expect(statusOf(drained().probes(10, 10_000, "refused").killed())).toBe("fail");
  });
});

test.for([
  [0, 15, "pass"],
  [143, 15, "pass"],
  [131, 3, "pass"],
  [143, 3, "warn"],
  [1, 15, "warn"],
])("exit/status: %i after signal %i", ([code, stopSignalNumber, expected]) => {
  expect(status.judge(evidence([story("drain").exit(100, code)], { stopSignalNumber })).status).toBe(expected);
});

test("an exit after lost work is no clean drain", () => {
  const timelines = [story("drain").exchange(SLOW, { to: 4000 }).exit(4120, 1)];
  expect([prompt, status].map((rule) => rule.judge(evidence(timelines)).status)).toEqual([
    "inconclusive",
    "inconclusive",
  ]);
});

test("two stuck bodies that end in turn suggest a read timeout, and are tried with no signal", () => {
  const body = { ...BODY, purpose: "stuck" };
  const endingAt = (first, second) =>
    story("stuck")
      .exchange(body, { from: -220, to: first })
      .exchange(body, { to: second })
      .exit(second + 120);
  expect(deadline.followUp(evidence([endingAt(2780, 2900)]))).toHaveLength(1);
  expect(deadline.followUp(evidence([endingAt(3000, 3001)]))).toHaveLength(0);
});
