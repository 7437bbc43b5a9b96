import { expect, test } from "vitest";
import { evidence, HANG, story } from "../../scripts/testing/story.ts";
import { newConnections } from "./new-connections.ts";

const stuck = () => story("stuck").exchange(HANG, { to: 3000 }).exit(3120);
const idle = (exitAt) => story("websockets").exit(exitAt);
const statusOf = (...timelines) => newConnections.judge(evidence(timelines)).status;

test.for([
  ["refused", stuck().probes(10, 3000, "refused")],
  ["accepted and closed by a forwarder", stuck().probes(10, 3000, "closed")],
  ["answered 503", stuck().probes(10, 3000, 503)],
  ["refused after a lame-duck delay", stuck().probes(10, 2000, 404).probes(2010, 3000, "refused")],
  ["refused after one stray stall", stuck().probes(10, 20, { stalledUntil: 3000 }).probes(60, 3000, "refused")],
  [
    "left waiting only by a dead container",
    stuck().probes(10, 3000, "refused").probes(3010, 3120, { stalledUntil: 5000 }),
  ],
  [
    "served only by the container that inherited the address",
    stuck().probes(10, 3000, "refused").probes(3010, 3120, 404),
  ],
])("passes when new connections are %s", ([, timeline]) => {
  expect(statusOf(timeline)).toBe("pass");
});

test("fails when connections stall, even if they are refused in the end", () => {
  const timeline = stuck().probes(10, 200, { stalledUntil: 2000 }).probes(2010, 3000, "refused");
  expect(newConnections.judge(evidence([timeline]))).toMatchObject({ status: "fail", cause: "stalled" });
});

test("fails when it serves for as long as a request keeps it", () => {
  expect(statusOf(stuck().probes(10, 3000, 404).probes(3010, 3120, "refused"), idle(120))).toBe("fail");
});

test("fails when a proxy answers 502 through the drain", () => {
  expect(newConnections.judge(evidence([stuck().probes(10, 3000, 502), idle(120)])).cause).toBe("errors");
});

test("a lame-duck delay with no drain after it proves nothing", () => {
  expect(statusOf(stuck().probes(10, 3000, 404), idle(3120))).toBe("inconclusive");
});

test("a server that dies at once refuses everything, and earns nothing", () => {
  expect(statusOf(story("stuck").exchange(HANG, { to: 5 }).probes(10, 400, "refused").exit(400))).toBe("inconclusive");
});

test("a 503 from / alone is no refusal", () => {
  const timelines = [stuck().probes(10, 3000, 404).probes(10, 3000, 503, "readiness"), idle(120)];
  expect(statusOf(...timelines)).toBe("inconclusive");
  expect(newConnections.judge(evidence(timelines, { hints: { slow: { method: "GET", path: "/slow" } } })).status).toBe(
    "fail",
  );
});
