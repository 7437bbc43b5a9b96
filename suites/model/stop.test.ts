import { expect, test } from "vitest";
import { BODY, SLOW, story } from "../../scripts/testing/story.ts";
import { stopOf } from "./stop.ts";

test("a death is timed by the connections that it cut, not by its report", () => {
  expect(stopOf(story("drain").exchange(BODY, { to: 1000 }).exit(1400), 10_000).endedAt).toBe(1000);
});

test("a cut before a later answer was no death", () => {
  const timeline = story("drain").exchange(BODY, { to: 1000 }).exchange(SLOW, { to: 1300, status: 200 }).exit(1400);
  expect(stopOf(timeline, 10_000).endedAt).toBe(1400);
});
