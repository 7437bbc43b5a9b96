import { firstEvent } from "../suites/model/events.ts";
import type { Result, RuleResult } from "../suites/model/result.ts";
import type { Status } from "../suites/model/rule.ts";
import { count, formatDuration } from "../suites/model/words.ts";
import { renderDiagnosis } from "./diagnosis.ts";
import { labelled, paletteOf } from "./layout.ts";
import type { Look } from "./look.ts";

const STYLES = {
  pass: { mark: "pass", colour: "green", tally: "passed" },
  warn: { mark: "warn", colour: "yellow", tally: "warned" },
  fail: { mark: "FAIL", colour: "red", tally: "failed" },
  inconclusive: { mark: "????", colour: "magenta", tally: "inconclusive" },
  skip: { mark: "skip", colour: "dim", tally: "skipped" },
} as const satisfies Record<Status, unknown>;

function heading({ target, runs }: Result): string {
  const ready = runs.map((run) => firstEvent(run, "ready")).find(Boolean);
  const answer = ready
    ? `port ${ready.port}${target.reach === "published" ? " (published)" : ""}, GET ${ready.path} → ${ready.status}, `
    : "";
  return `${target.name}: ${answer}${target.stopSignal} with ${formatDuration(target.graceMs)} of grace`;
}

function ruleLines(rules: readonly RuleResult[], look: Look): string[] {
  const colours = paletteOf(look);
  const idWidth = Math.max(...rules.map(({ id }) => id.length));
  const mark = (status: Status): string => colours[STYLES[status].colour](STYLES[status].mark);
  const judged = rules.filter(({ status }) => status !== "skip");
  const lines = judged.map(({ id, status, summary }) =>
    labelled(`${mark(status)}  ${id.padEnd(idWidth)}  `, summary, look),
  );

  const skipped = rules.filter(({ status }) => status === "skip");
  for (const reason of new Set(skipped.map(({ summary }) => summary))) {
    const ids = skipped.filter(({ summary }) => summary === reason).map(({ id }) => id);
    const [label, text] =
      ids.length === 1
        ? [`${ids[0]?.padEnd(idWidth)}  `, reason]
        : ["", `${reason.replace(/\.$/, "")}: ${ids.join(", ")}`];
    lines.push(labelled(`${mark("skip")}  ${colours.dim(label)}`, text, look, colours.dim));
  }
  return lines;
}

function verdictLine({ verdict, rules, runs, durationMs }: Result, look: Look): string {
  const colours = paletteOf(look);
  const tallies = Object.entries(STYLES).flatMap(([status, { tally }]) => {
    const amount = rules.filter((rule) => rule.status === status).length;
    return amount > 0 ? [`${amount} ${tally}`] : [];
  });
  const byWarning = verdict === "fail" && !rules.some(({ status }) => status === "fail");
  const word = colours.bold(colours[STYLES[verdict].colour](verdict.toUpperCase()));
  return `${word}  ${tallies.join(", ")}${byWarning ? " (--strict)" : ""}, in ${formatDuration(durationMs)} and ${count(runs.length, "start")}`;
}

export function renderSummary(result: Result, look: Look): string {
  const { rules, notes, untested } = result;
  return [
    "",
    labelled("", heading(result), look, paletteOf(look).bold),
    "",
    ...ruleLines(rules, look),
    ...rules.flatMap((rule) => renderDiagnosis(rule, result, look)),
    "",
    ...notes.map((note) => labelled("Note: ", note, look)),
    verdictLine(result, look),
    ...(untested.length > 0 ? [labelled("Untested: ", `${untested.join(", ")}.`, look)] : []),
    "",
  ].join("\n");
}
