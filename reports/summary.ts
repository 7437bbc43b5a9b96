import { titleOf, verdictOf } from "../suites/model/merged.ts";
import type { Result, RuleResult, Status } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";
import { budgetLine } from "./budget.ts";
import { campaignFacts } from "./campaign.ts";
import { renderDiagnosis } from "./diagnosis.ts";
import { labelled, paletteOf } from "./layout.ts";
import { inert, type Look } from "./look.ts";
import { gaps, heading, tally } from "./phrases.ts";

const STYLES = {
  pass: { mark: "pass", colour: "green" },
  warn: { mark: "warn", colour: "yellow" },
  fail: { mark: "FAIL", colour: "red" },
  inconclusive: { mark: "????", colour: "magenta" },
  skip: { mark: "skip", colour: "dim" },
} as const satisfies Record<Status, unknown>;

/** Their summaries give the status that was judged, and how long a request may take. */
const ALWAYS_SHOWN = ["http/in-flight", "exit/deadline"];

function ruleLines(rules: readonly RuleResult[], look: Look): string[] {
  const colours = paletteOf(look);
  const idWidth = Math.max(...rules.map(({ id }) => id.length));
  const mark = (status: Status): string => colours[STYLES[status].colour](STYLES[status].mark);
  const line = (status: Status, group: readonly RuleResult[], text: string): string => {
    const paint = status === "skip" ? colours.dim : String;
    const [only, ...more] = group;
    if (only && more.length === 0)
      return labelled(`${mark(status)}  ${paint(only.id.padEnd(idWidth))}  `, only.summary, look, paint);
    return labelled(`${mark(status)}  `, `${text}${group.map(({ id }) => id).join(", ")}`, look, paint);
  };
  // Beside a diagnosis, the passes give way so that the summary still fits a screen.
  const folded = rules.some(({ advice }) => advice)
    ? rules.filter(({ id, status }) => status === "pass" && !ALWAYS_SHOWN.includes(id))
    : [];
  // Protocols that were not found are named beside the verdict.
  const skipped = rules.filter(({ status, absent }) => status === "skip" && !absent);
  return [
    ...rules
      .filter((rule) => rule.status !== "skip" && !folded.includes(rule))
      .map((rule) => line(rule.status, [rule], "")),
    ...(folded.length > 0 ? [line("pass", folded, "")] : []),
    ...[...new Set(skipped.map(({ summary }) => summary))].map((reason) =>
      line(
        "skip",
        skipped.filter(({ summary }) => summary === reason),
        reason.replace(/\.?$/, ": "),
      ),
    ),
  ];
}

function verdictWord(verdict: Result["verdict"], look: Look): string {
  const colours = paletteOf(look);
  return colours.bold(colours[STYLES[verdict].colour](verdict.toUpperCase()));
}

function verdictLine(result: Result, look: Look): string {
  return `${verdictWord(result.verdict, look)}  ${tally(result)}`;
}

/** One line for each of several targets, and their verdict together. */
export function renderOverview(results: readonly Result[], look: Look): string {
  const width = Math.max(0, ...results.map((result) => titleOf(result).length));
  const lines = results.map(
    (result) =>
      `${inert(titleOf(result)).padEnd(width)}  ${result.error ? "could not run" : verdictLine(result, look)}`,
  );
  const passed = results.filter(({ verdict }) => verdict === "pass").length;
  return [
    "",
    ...lines,
    "",
    `${verdictWord(verdictOf(results), look)}  ${passed} of ${count(results.length, "target")} passed`,
    "",
  ].join("\n");
}

export function renderSummary(result: Result, look: Look): string {
  const { rules, notes, found, error, stale = [] } = result;
  if (error)
    return [
      "",
      labelled("", `${titleOf(result)} could not run`, look, paletteOf(look).bold),
      ...[error.message, ...error.details].map(inert),
      "",
    ].join("\n");
  return [
    "",
    labelled("", heading(result), look, paletteOf(look).bold),
    "",
    ...ruleLines(rules, look),
    ...rules.flatMap((rule) => renderDiagnosis(rule, result, look)),
    "",
    ...(budgetLine(result) ? [labelled("Budget: ", budgetLine(result), look)] : []),
    ...campaignFacts(result).map(([title, text]) => labelled(paletteOf(look).dim(title.padEnd(11)), text, look)),
    ...(result.chaos ? [""] : []),
    ...notes.map((note) => labelled("Note: ", note, look)),
    ...stale.map((problem) => labelled(`${paletteOf(look).red("FAIL")}  `, problem, look)),
    verdictLine(result, look),
    ...(found.length > 0 ? [labelled("Found: ", `${found.join(", ")}.`, look)] : []),
    ...(gaps(result) ? [labelled("Untested: ", gaps(result), look)] : []),
    "",
  ].join("\n");
}
