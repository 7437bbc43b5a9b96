import { nameOfCertified } from "../suites/model/certificate.ts";
import { titleOf, verdictOf } from "../suites/model/merged.ts";
import { failsGate, type Result, type RuleResult } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";
import { budgetLine } from "./budget.ts";
import { campaignFacts } from "./campaign.ts";
import { plainDiagnosis } from "./diagnosis.ts";
import { inert } from "./look.ts";
import { type Certified, cellOf, KEY, type Matrix, matrixOf, outcomeOf, SIGNS } from "./matrix.ts";
import { gaps, heading, tally } from "./phrases.ts";

/** GitHub takes 65,536 characters in a comment. */
const MOST_CHARACTERS = 60_000;
const MARKS = { pass: "✅ pass", warn: "⚠️ warn", fail: "❌ fail", inconclusive: "❔ inconclusive", skip: "⏭️ skip" };

/** Hosts find mentions, references, emoji and addresses after escapes are undone, so those are broken by a space with no width. */
function escapeMarkdown(text: string): string {
  return inert(text)
    .replace(/(?<=\S)@/g, "\u200b@")
    .replace(/[@#!~%&$](?=[\w"])|:(?=[\w/])|(?<=www)(?=\.)/gi, "$&\u200b")
    .replace(/[\\`*_[\]<>|~&$#!{}]|^[-+=/]|(?<=^\d+)[.)]/g, "\\$&");
}

function fenced(lines: readonly string[]): string {
  const text = lines.map(inert).join("\n");
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length + 1), 3));
  return `${fence}text\n${text}\n${fence}`;
}

function markdownTable(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  return [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function ruleTable(rules: readonly RuleResult[]): string[] {
  const rows = rules.map(({ id, status, summary }) => [MARKS[status], escapeMarkdown(id), escapeMarkdown(summary)]);
  return rows.length > 0 ? [markdownTable(["Status", "Rule", "What was seen"], rows)] : [];
}

function folded(title: string, blocks: readonly string[], isOpen = false): string[] {
  return blocks.length > 0
    ? [`<details${isOpen ? " open" : ""}><summary>${title}</summary>`, ...blocks, "</details>"]
    : [];
}

function sectionOf(result: Result): string[] {
  const { rules, error, notes, stale = [], strict } = result;
  if (error)
    return [`**${escapeMarkdown(titleOf(result))} could not run.**`, fenced([error.message, ...error.details])];
  const quiet = rules.filter(({ status }) => status === "pass" || status === "skip");
  return [
    `**${escapeMarkdown(heading(result))}**`,
    `${escapeMarkdown(tally(result))}.`,
    ...ruleTable(rules.filter((rule) => !quiet.includes(rule))),
    ...(budgetLine(result) ? [`**Budget:** ${escapeMarkdown(budgetLine(result))}`] : []),
    ...campaignFacts(result).map(([title, text]) => `**${title}:** ${escapeMarkdown(text)}`),
    ...stale.map((problem) => `❌ ${escapeMarkdown(problem)}`),
    ...rules.flatMap((rule) =>
      // Inside HTML, Markdown's escapes mean nothing.
      rule.advice
        ? folded(
            rule.id.replace(/[^\w/-]/g, ""),
            [fenced(plainDiagnosis(rule, result).split("\n"))],
            failsGate(rule, strict),
          )
        : [],
    ),
    ...folded(`${count(quiet.length, "rule")} that passed or were skipped`, ruleTable(quiet)),
    ...notes.map((note) => `Note: ${escapeMarkdown(note)}`),
    ...(gaps(result) ? [`Untested: ${escapeMarkdown(gaps(result))}`] : []),
  ];
}

/** An adapter's own note stands in for a summary, whose times would change with each run. */
function matrixBlocks({ ids, rows, title }: Matrix): string[] {
  const nameOf = ({ certificate }: Certified): string => escapeMarkdown(nameOfCertified(certificate));
  const cells = rows.map((row) => [
    nameOf(row),
    outcomeOf(row),
    ...ids.map((id) => cellOf(row, id)?.status).map((status) => (status ? SIGNS[status] : " ")),
  ]);
  const reasons = rows.flatMap((row) => [
    ...(row.error ? [[nameOf(row), "", escapeMarkdown(row.error.message)]] : []),
    ...row.certificate.rules.flatMap(({ id, status, note, summary }) =>
      status === "pass" || status === "skip"
        ? []
        : [[nameOf(row), `${SIGNS[status]} ${escapeMarkdown(id)}`, escapeMarkdown(note ?? summary)]],
    ),
  ]);
  return [
    `## ${title}`,
    markdownTable(["Adapter", "Result", ...ids.map((id) => escapeMarkdown(id).replace("/", "/<br>"))], cells),
    KEY,
    ...(reasons.length > 0 ? ["### Why", markdownTable(["Adapter", "Rule", "Reason"], reasons)] : []),
  ];
}

/** For a pull request or a job summary. Of many targets, those that need attention come first. */
export function renderMarkdown(results: readonly Result[]): string {
  const matrix = matrixOf(results);
  if (matrix) return `${matrixBlocks(matrix).join("\n\n")}\n`;
  const blocks = [
    `## gskit: ${verdictOf(results) !== "fail" && results.some(({ error }) => error) ? "❗ could not run" : MARKS[verdictOf(results)]}`,
  ];
  const ordered = ["fail", "inconclusive", "pass"].flatMap((wanted) =>
    results.filter(({ verdict }) => verdict === wanted),
  );
  if (results.length > 1) {
    const rows = ordered
      .slice(0, 200)
      .map((result) => [
        result.error ? "❗ error" : MARKS[result.verdict],
        escapeMarkdown(titleOf(result)),
        result.error ? "could not run" : escapeMarkdown(tally(result)),
      ]);
    blocks.push(markdownTable(["Verdict", "Target", "Rules"], rows));
  }
  let length = blocks.join("").length;
  for (const [index, result] of ordered.entries()) {
    const section = [
      ...(results.length > 1 ? [`### ${escapeMarkdown(titleOf(result))}`] : []),
      ...sectionOf(result),
    ].join("\n\n");
    length += section.length;
    if (length > MOST_CHARACTERS && index > 0) {
      blocks.push(
        `The details of ${count(ordered.length - index, "more target")} do not fit here. They are in the other reports.`,
      );
      break;
    }
    blocks.push(section);
  }
  return `${blocks.join("\n\n")}\n`;
}
