import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { evidence, HANG, story } from "../../scripts/testing/story.ts";
import { noLoss } from "./no-loss.ts";

const KEPT = { purpose: "routed-kept", method: "GET", path: "/unused" };
const POD = { kind: "Deployment", container: "web", hook: undefined };

/** It serves for `servedMs`, and is then `fate` for the rest of the lag. */
const lagging = (servedMs, fate = "refused") =>
  story("routing-lag").probes(-100, Math.min(servedMs, 1900), 404, "routed").probes(servedMs, 1900, fate, "routed");
const judge = (timelines, pod = POD) => noLoss.judge(evidence(timelines, { routingLagMs: 2000, pod }));

test.for([
  ["serves throughout", lagging(2000), "pass"],
  ["closes an idle connection under a request", lagging(2000).exchange(KEPT, { from: 50, to: 52 }), "pass"],
  ["refuses at once", lagging(0), "no-delay"],
  ["answers 503", lagging(0, 503), "no-delay"],
  ["waits a second", lagging(1000), "short-delay"],
  ["exits before any request is refused", story("routing-lag").probes(-100, 10, 404, "routed").exit(30), "no-delay"],
  ["has a hook that fails", lagging(0).at(20, { type: "hook-ended", text: "no such file" }), "hook-failed"],
  ["fails before the stop", lagging(2000).probes(-200, -150, 500, "routed"), "inconclusive"],
])("a server that %s", ([, timeline, outcome]) => {
  const { status, cause } = judge([timeline]);
  expect(cause ?? status).toBe(outcome);
});

test("the patch leaves room for the lag and for the drain that was measured", () => {
  const property = fc.property(fc.integer({ min: 100, max: 9000 }), (drainMs) => {
    const stuck = story("stuck").exchange(HANG, { to: drainMs }).exit(drainMs);
    const { containers, terminationGracePeriodSeconds } = parse(judge([lagging(0), stuck]).patch).spec.template.spec;
    expect(containers).toEqual([{ name: "web", lifecycle: { preStop: { sleep: { seconds: 3 } } } }]);
    expect(1000 * terminationGracePeriodSeconds).toBeGreaterThan(3000 + drainMs);
  });
  fc.assert(property, { seed: 9 });
});

test("the patch for a bare pod replaces its exec hook", () => {
  const { patch } = judge([lagging(0)], { ...POD, kind: "Pod", hook: { kind: "exec" } });
  expect(parse(patch).spec.containers[0].lifecycle.preStop).toEqual({ exec: null, sleep: { seconds: 3 } });
});

test.for([
  [2000, 2000, "pass"],
  [0, 2000, "fail"],
  [0, 0, "pass"],
])(
  "after a rollout that lost nothing, a pod that serves for %i ms of a %i ms lag is a %s",
  ([servedMs, routingLagMs, status]) => {
    const rollout = story("rolling-update").probes(-100, 5000, 404, "routed").exit(5000);
    expect(noLoss.judge(evidence([rollout, lagging(servedMs)], { routingLagMs, rollsOut: true })).status).toBe(status);
  },
);
