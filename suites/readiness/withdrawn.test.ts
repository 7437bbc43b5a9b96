import fc from "fast-check";
import { expect, test } from "vitest";
import { evidence, story } from "../../scripts/testing/story.ts";
import { withdrawn } from "./withdrawn.ts";

/** `polls` are [until, status] stretches, and other requests are served until the last ends. */
function judge(polls, routingLagMs = 0) {
  const timeline = story("polled-readiness").probes(-60, -50, 200, "poll");
  let from = 10;
  for (const [until, status] of polls) {
    timeline.probes(from, until, status, "poll");
    from = until;
  }
  timeline
    .probes(10, from, 404)
    .probes(from, from + 200, "refused")
    .exit(from + 400);
  const { status, cause } = withdrawn.judge(
    evidence([timeline], { balancerPolls: true, readyPath: "/unused", routingLagMs }),
  );
  return cause ?? status;
}

test.for([
  [[[1000, 503]], 0, "pass"],
  [
    [
      [100, 503],
      [200, 200],
      [2200, 503],
    ],
    2000,
    "pass",
  ],
  [[], 0, "never-failed"],
  [[[3000, 200]], 0, "never-failed"],
  [
    [
      [1000, 200],
      [1020, 503],
    ],
    0,
    "too-brief",
  ],
  [[[1000, 503]], 2000, "too-brief"],
  [
    [
      [1000, 503],
      [1100, 200],
      [3000, 503],
    ],
    0,
    "recovers",
  ],
  [
    [
      [200, 503],
      [400, 200],
    ],
    0,
    "recovers",
  ],
])("%j with a lag of %i is %s", ([polls, lag, outcome]) => {
  expect(judge(polls, lag)).toBe(outcome);
});

test("a server that fails readiness for the whole lag always passes", () => {
  const property = fc.property(fc.integer({ min: 200, max: 5000 }), (lag) => judge([[lag, 503]], lag) === "pass");
  fc.assert(property, { seed: 3 });
});
