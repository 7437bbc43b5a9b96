import { expect, test } from "vitest";
import { usualReportAt } from "./exit-time.ts";

const state = { StartedAt: new Date(51_000).toISOString(), FinishedAt: new Date(54_000).toISOString() };
const start = { from: 900, to: 3000 };

test.for([
  ["is right", 50_000, 4300],
  ["has jumped back", 90_000, 4200],
  ["has jumped ahead", 0, 6300],
])("an exit is timed by an engine whose clock %s", ([, originMs, at]) => {
  expect(usualReportAt(state, start, originMs)).toBe(at);
});

test("an exit that the engine has not yet timed keeps the time of its report", () => {
  expect(usualReportAt({ ...state, FinishedAt: "0001-01-01T00:00:00Z" }, start, 50_000)).toBe(Infinity);
});
