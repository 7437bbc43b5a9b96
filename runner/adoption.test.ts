import { expect, test } from "vitest";
import { adopt } from "./adoption.ts";
import { overallVerdict } from "./policy.ts";

function gate(status, { level, known, strict = false }) {
  const judged = [
    { id: "exit/status", status, summary: "Seen." },
    { id: "exit/prompt", status: "pass", summary: "Seen." },
  ];
  const knownFailures = known ? [{ rule: "exit/status", reason: "Later", ...known }] : [];
  const { rules, stale } = adopt(judged, {
    levels: new Map([["exit/status", level]]),
    knownFailures,
    strict,
    today: "2027-03-01",
  });
  return [rules[0].status, stale[0] ?? overallVerdict(rules, strict)];
}

test.for([
  ["fail", { level: "warn" }, "warn", "pass"],
  ["fail", { level: "warn", strict: true }, "warn", "fail"],
  ["warn", { level: "error" }, "fail", "fail"],
  ["inconclusive", { level: "warn", known: {} }, "inconclusive", "inconclusive"],
  ["fail", { known: {}, strict: true }, "warn", "pass"],
  ["warn", { known: {}, strict: true }, "warn", "pass"],
  ["warn", { known: {}, level: "error" }, "warn", "pass"],
  ["fail", { known: {}, level: "warn" }, "warn", "pass"],
  ["skip", { known: {} }, "skip", "pass"],
  ["fail", { known: { expires: "2027-03-01" } }, "warn", "pass"],
  ["fail", { known: { expires: "2027-02-28" } }, "fail", "expired on 2027-02-28"],
  ["pass", { known: {} }, "pass", "now passes"],
  ["warn", { known: {} }, "warn", "pass"],
  ["pass", { known: { rule: "exit/statos" } }, "pass", "names no rule. Did you mean exit/status?"],
])("%s with %j is %s, and the gate says %s", ([status, allowances, after, outcome]) => {
  expect(gate(status, allowances)).toEqual([after, expect.stringContaining(outcome)]);
});

test("a required rule does not pass by hiding behind an excused failure", () => {
  const judged = [
    { id: "http/in-flight", status: "fail", summary: "" },
    { id: "sse/end", status: "skip", summary: "", blockedBy: "http/in-flight" },
  ];
  const allowances = { levels: new Map([["http/in-flight", "warn"]]), knownFailures: [], strict: false, today: "" };
  expect(overallVerdict(adopt(judged, allowances).rules, false)).toBe("pass");
  expect(overallVerdict(adopt(judged, { ...allowances, required: new Set(["sse/end"]) }).rules, false)).toBe(
    "inconclusive",
  );
});
