import { expect, test } from "vitest";
import { evidence, HANG, story } from "../../scripts/testing/story.ts";
import { second } from "./second.ts";

const alone = (endsAt = 3000) =>
  story("stuck")
    .exchange(HANG, { to: endsAt })
    .exit(endsAt + 120);
const ended = (at, id = "second-signal", signal = "SIGTERM") =>
  story(id)
    .signal(500, signal)
    .exchange(HANG, { to: at })
    .exit(at + 120);
const wentOn = (id = "second-signal") => story(id).signal(500).exchange(HANG, { to: 2200, outcome: "abandoned" });
const judge = (timelines, settings) => second.judge(evidence(timelines, settings));

test("passes when the drain ends within a second, however late the engine reports it", () => {
  expect(judge([alone(), ended(505)]).status).toBe("pass");
  expect(judge([alone(), story("second-signal").signal(500).exchange(HANG, { to: 1400 }).exit(1900)]).status).toBe(
    "pass",
  );
});

test("fails when the drain goes on, and names the flag", () => {
  expect(judge([alone(), wentOn(), wentOn("interrupt")])).toMatchObject({
    status: "fail",
    summary: expect.stringContaining("--second-signal ignored"),
  });
  expect(judge([alone(), ended(1900)]).status).toBe("fail");
});

test("tries SIGINT, and warns when only that ends the drain", () => {
  expect(second.followUp(evidence([alone(), wentOn()])).map(({ id }) => id)).toEqual(["interrupt"]);
  expect(judge([alone(), wentOn(), ended(505, "interrupt", "SIGINT")]).status).toBe("warn");
});

test("a near miss is tried again by itself, and that try counts", () => {
  const again = second.followUp(evidence([alone(), ended(1700)])).at(-1);
  expect(again).toMatchObject({ id: "second-signal@again", exclusive: true });
  const verdicts = [900, 1700].map((at) => judge([alone(), ended(1700), ended(at, again.id)]).status);
  expect(verdicts).toEqual(["pass", "fail"]);
});

test("an exit that was due anyway proves nothing", () => {
  expect(judge([alone(1000), ended(1000)]).status).toBe("inconclusive");
  expect(judge([alone(1000), ended(1000)], { secondSignal: "ignored" }).status).toBe("inconclusive");
});

test("a server that had already gone proves nothing", () => {
  expect(judge([alone(5), story("second-signal").exchange(HANG, { to: 5 }).exit(120)]).status).toBe("inconclusive");
});

test("--second-signal ignored turns both verdicts round", () => {
  expect(judge([alone(), wentOn()], { secondSignal: "ignored" }).status).toBe("pass");
  expect(judge([alone(), ended(505)], { secondSignal: "ignored" })).toMatchObject({ status: "fail", cause: "aborted" });
});
