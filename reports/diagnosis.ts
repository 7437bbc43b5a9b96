import { firstEvent } from "../suites/model/events.ts";
import type { Result, RuleResult, TreeLine } from "../suites/model/result.ts";
import { failsGate } from "../suites/model/result.ts";
import { shorten } from "../suites/model/words.ts";
import { chartOf } from "./chart.ts";
import { describeEvent } from "./event-text.ts";
import { labelled, paletteOf } from "./layout.ts";
import { inert, type Look, PLAIN } from "./look.ts";

const MOST_TREE_LINES = 8;
const LABEL_WIDTH = 7;

function evidenceLines({ evidence = [] }: RuleResult, { runs }: Result): string[] {
  return evidence.flatMap((ref) => {
    const run = runs[ref.run];
    const event = run?.events[ref.event];
    if (!run || !event) return [];
    const seconds = Math.round((event.at - (firstEvent(run, "signal")?.at ?? 0)) / 10) / 100;
    return [
      `${`${seconds < 0 ? "" : "+"}${seconds.toFixed(2)} s`.padStart(8)}  ${shorten(describeEvent(event, run), 200)}`,
    ];
  });
}

function treeLines(tree: readonly TreeLine[], { target }: Result): string[] {
  const shown = tree.filter(({ role }, index) => role || index < MOST_TREE_LINES);
  const lines = shown.map(({ depth, command, role }) => {
    const branch = depth === 0 ? (target.kind === "container" ? "PID 1  " : "") : `${"   ".repeat(depth - 1)}└─ `;
    return `${branch}${shorten(command, 60)}${role ? `  ← the ${role}` : ""}`;
  });
  return shown.length < tree.length ? [...lines, `and ${tree.length - shown.length} more`] : lines;
}

/** What was seen, the likely cause, the fix, and the command that shows it again. A known failure, or a warning beside failures, gets only its fix. */
export function renderDiagnosis(rule: RuleResult, result: Result, look: Look): string[] {
  const { advice, tree, reproduce, afterFix, testedFix } = rule;
  if (!advice) return [];
  const colours = paletteOf(look);
  const label = (text: string): string => `  ${colours.dim(text.padEnd(LABEL_WIDTH))}`;
  const block = (title: string, lines: readonly string[]): string[] =>
    lines.map((line, index) => label(index === 0 ? title : "") + inert(line));

  const heading = colours.bold((rule.status === "fail" ? colours.red : colours.yellow)(rule.id));
  const fix = labelled(label("Fix"), advice.fix, look);
  const isMinor =
    !failsGate(rule, result.strict) && (rule.known || result.rules.some(({ status }) => status === "fail"));
  if (isMinor) return ["", heading, fix];
  return [
    "",
    heading,
    ...block("When", chartOf(rule, result)),
    ...block("Seen", evidenceLines(rule, result)),
    ...block("Tree", tree ? treeLines(tree, result) : []),
    labelled(label("Cause"), advice.cause, look),
    fix,
    ...(testedFix
      ? [
          labelled(
            label("Code"),
            `These lines pass with ${testedFix.framework}. They are from gskit's ${testedFix.file}:`,
            look,
          ),
          ...block(
            "",
            testedFix.code.split("\n").map((line) => `  ${line}`),
          ),
        ]
      : []),
    ...block("Patch", rule.patch?.split("\n") ?? []),
    ...(afterFix ? [labelled(label("Then"), afterFix.summary, look)] : []),
    ...(afterFix?.rules ?? [])
      .filter(({ advice }) => advice)
      .map(({ id, status, summary }) => labelled(label(""), `${status} ${id}: ${summary}`, look)),
    ...block("Again", reproduce ? [reproduce] : []),
  ];
}

/** A rule's summary and diagnosis, for a format that has no colour and does its own wrapping. */
export function plainDiagnosis(rule: RuleResult, result: Result): string {
  return [inert(rule.summary), ...renderDiagnosis(rule, result, PLAIN).slice(2)].join("\n");
}
