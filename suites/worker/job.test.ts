import { expect, test } from "vitest";
import { evidence, Story, story } from "../../scripts/testing/story.ts";
import { job } from "./job.ts";

const LOG = { kind: "log", expected: "done" };
const REQUEST = { kind: "request", where: "target", method: "GET", path: "/jobs/{{id}}" };

const marked = (timeline, marks) => {
  for (const [name, at, text] of marks) timeline.at(at, { type: "milestone", name: `job-${name}`, text });
  return timeline;
};
const stopped = (exitAt, ...marks) =>
  marked(story("job"), [["sent", -50, "1"], ["began", -10], ["looked", 20], ...marks]).exit(exitAt);
const control = (...marks) => marked(new Story("job-control"), [["sent", 0, "2"], ["began", 10], ...marks]);
const recalled = (...ids) =>
  marked(
    new Story("job-recalled"),
    ids.map((id) => ["finished", 5, id]),
  );

test.for([
  ["finishes in the drain", LOG, [stopped(1100, ["finished", 1000])], "pass"],
  ["is logged a moment after the exit is seen", LOG, [stopped(1100, ["finished", 1110])], "pass"],
  ["is over too soon to tell", LOG, [stopped(100, ["finished", 30])], "inconclusive"],
  ["looks finished before it is sent", REQUEST, [stopped(100, ["finished", -80])], "inconclusive"],
  ["is dropped", LOG, [stopped(100), control(["finished", 1010])], "abandoned"],
  ["is cut by a timeout", LOG, [stopped(3000), control(["finished", 6000])], "too-long"],
  ["is never seen to finish anyway", LOG, [stopped(100), control(["unseen", 9000])], "inconclusive"],
  ["is never begun", LOG, [marked(new Story("job"), [["refused", 5, "exited with 1"]])], "inconclusive"],
  [
    "is remembered by the next start",
    REQUEST,
    [stopped(1100), control(["finished", 1010]), recalled("1", "2")],
    "pass",
  ],
  [
    "is done again by a later start",
    REQUEST,
    [stopped(100), control(["finished", 1010]), recalled("1", "2")],
    "abandoned",
  ],
  [
    "is missing where others are remembered",
    REQUEST,
    [stopped(1100), control(["finished", 1010]), recalled("2")],
    "abandoned",
  ],
  [
    "is forgotten with all the others",
    REQUEST,
    [stopped(1100), control(["finished", 1010]), recalled()],
    "inconclusive",
  ],
])("a job that %s", ([, finished, timelines, outcome]) => {
  const { status, cause } = job.judge(evidence(timelines, { job: { start: REQUEST, began: LOG, finished } }));
  expect(cause ?? status).toBe(outcome);
});

test.for([
  [[["began", 1000, "3"]], "keeps-taking"],
  [
    [
      ["began", 1000, "3"],
      ["finished", 1900, "3"],
      ["sent", 1950, "4"],
    ],
    "pass",
  ],
])("a worker that stays on after its job, with later jobs %j, is %s", ([marks, outcome]) => {
  const sign = { kind: "log", expected: "{{id}}" };
  const settings = { job: { start: REQUEST, began: sign, finished: sign } };
  const first = stopped(2000, ["finished", 1000]);
  expect(job.followUp(evidence([first], settings)).map(({ id }) => id)).toEqual(["jobs-fed"]);
  const { status, cause } = job.judge(evidence([first, marked(story("jobs-fed"), marks).exit(2000)], settings));
  expect(cause ?? status).toBe(outcome);
});
