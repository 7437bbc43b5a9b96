import fc from "fast-check";
import { expect, test } from "vitest";
import { inert } from "./look.ts";

test("a target's text cannot drive the terminal or the CI runner", () => {
  expect(inert("\x1b[2J\x1b]0;title\x07red\rover\u202e")).toBe("red over ");
  expect(inert("::error::boom ##[error]x")).toBe(": :error::boom # #[error]x");
});

test("no control character survives", () => {
  const survives = (text) => /\p{Cc}/u.test(inert(text));
  fc.assert(
    fc.property(fc.string({ unit: "binary-ascii" }), (text) => !survives(text)),
    { seed: 3 },
  );
});
