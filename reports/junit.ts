import { titleOf } from "../suites/model/merged.ts";
import { failsGate, type Result, type RuleResult } from "../suites/model/result.ts";
import { campaignFacts } from "./campaign.ts";
import { plainDiagnosis } from "./diagnosis.ts";
import { inert } from "./look.ts";
import { gaps, heading } from "./phrases.ts";

interface Case {
  readonly name: string;
  readonly outcome: "failure" | "error" | "skipped" | "system-out";
  readonly message: string;
  readonly text: string;
}

/** `[[` would begin an attachment, which Jenkins and GitLab fetch from the disk. */
function escaped(text: string): string {
  return text
    .split("\n")
    .map(inert)
    .join("\n")
    .replace(/\[(?=\[)/g, "[ ")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Readonly<Record<string, string | number>>, content = ""): string {
  const opening = [
    name,
    ...Object.entries(attributes).map(([key, value]) => `${key}="${escaped(inert(String(value)))}"`),
  ].join(" ");
  return content ? `<${opening}>${content}</${name}>` : `<${opening}/>`;
}

function caseOf(rule: RuleResult, result: Result): Case {
  const { id: name, status, summary: message, known } = rule;
  const text = plainDiagnosis(rule, result);
  if (failsGate(rule, result.strict)) return { name, outcome: "failure", message, text };
  // It does not let the gate pass, so it must not look like a skip.
  if (status === "inconclusive") return { name, outcome: "error", message: `Inconclusive: ${message}`, text };
  return {
    name,
    outcome: status === "skip" || known ? "skipped" : "system-out",
    message,
    text: status === "warn" ? `Warning: ${text}` : text,
  };
}

/** Every reason for an exit code other than 0 is a case that does not pass. */
function casesOf(result: Result): Case[] {
  const { error, verdict, stale = [] } = result;
  if (error)
    return [
      {
        name: "start",
        outcome: "error",
        message: error.message,
        text: [error.message, ...error.details].map(inert).join("\n"),
      },
    ];
  const cases = result.rules.map((rule) => caseOf(rule, result));
  if (stale.length > 0)
    cases.push({
      name: "known failures",
      outcome: "failure",
      message: stale.join(" "),
      text: stale.map(inert).join("\n"),
    });
  const isUnexplained =
    verdict !== "pass" && !cases.some(({ outcome }) => outcome === "failure" || outcome === "error");
  return isUnexplained
    ? [
        ...cases,
        { name: "verdict", outcome: "error", message: "No rule was judged.", text: result.notes.map(inert).join("\n") },
      ]
    : cases;
}

function totalsOf(cases: readonly Case[], durationMs: number): Record<string, string | number> {
  const amount = (wanted: Case["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return {
    tests: cases.length,
    failures: amount("failure"),
    errors: amount("error"),
    time: (durationMs / 1000).toFixed(3),
  };
}

function suiteOf(result: Result, cases: readonly Case[]): string {
  const title = titleOf(result);
  const lines = cases.map(({ name, outcome, message, text }) => {
    const inner = element(
      outcome,
      outcome === "system-out" ? {} : { message },
      outcome === "skipped" ? "" : escaped(text),
    );
    // Jenkins takes what precedes the last dot for a package.
    return `    ${element("testcase", { classname: `gskit.${title.replaceAll(".", "_")}`, name, time: 0 }, inner)}`;
  });
  const remarks = result.error
    ? []
    : [
        heading(result),
        ...campaignFacts(result).map((fact) => fact.join(": ")),
        ...result.notes,
        ...(gaps(result) ? [`Untested: ${gaps(result)}`] : []),
      ];
  const skipped = cases.filter(({ outcome }) => outcome === "skipped").length;
  const content = ["", ...lines, `    ${element("system-out", {}, escaped(remarks.map(inert).join("\n")))}`, "  "].join(
    "\n",
  );
  return `  ${element("testsuite", { name: title, ...totalsOf(cases, result.durationMs), skipped }, content)}`;
}

export function renderJunit(results: readonly Result[]): string {
  const cases = results.map(casesOf);
  const durationMs = results.reduce((sum, result) => sum + result.durationMs, 0);
  const suites = ["", ...results.map((result, index) => suiteOf(result, cases[index] ?? [])), ""].join("\n");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", { name: "gskit", ...totalsOf(cases.flat(), durationMs) }, suites)}\n`;
}
