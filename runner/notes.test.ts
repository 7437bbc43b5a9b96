import { expect, test } from "vitest";
import { evidence, story } from "../scripts/testing/story.ts";
import { crashNotes } from "./notes.ts";

test("a failure in a start that ended unlike the plain drain may be a crash", () => {
  const notes = (usualStatus, status) => {
    const failed = story("websockets").exit(100, status);
    return crashNotes(
      [{ status: "fail", evidence: failed.events }],
      evidence([story("drain").exit(900, usualStatus), failed]),
    );
  };
  expect([notes(0, 1), notes(0, 0), notes(143, 143)]).toEqual([[expect.stringContaining("status 1")], [], []]);
});
