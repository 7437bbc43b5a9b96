import { type EventOf, firstEvent } from "../suites/model/events.ts";
import { titleOf, verdictOf } from "../suites/model/merged.ts";
import type { Result, RuleResult } from "../suites/model/result.ts";
import type { Status } from "../suites/model/rule.ts";
import { count, formatDuration, listOf } from "../suites/model/words.ts";
import { renderDiagnosis } from "./diagnosis.ts";
import { labelled, paletteOf } from "./layout.ts";
import { inert, type Look } from "./look.ts";

const STYLES = {
  pass: { mark: "pass", colour: "green", tally: "passed" },
  warn: { mark: "warn", colour: "yellow", tally: "warned" },
  fail: { mark: "FAIL", colour: "red", tally: "failed" },
  inconclusive: { mark: "????", colour: "magenta", tally: "inconclusive" },
  skip: { mark: "skip", colour: "dim", tally: "skipped" },
} as const satisfies Record<Status, unknown>;

/** Their summaries give the status that was judged, and how long a request may take. */
const ALWAYS_SHOWN = ["http/in-flight", "exit/deadline"];

function describeReady({ port, protocol, tls, path, status }: EventOf<"ready">, { reach }: Result["target"]): string {
  const traits = [reach === "published" && reach, tls && "TLS", protocol === "h2" && "HTTP/2 only"].filter(Boolean);
  const answer = protocol === "grpc" ? "gRPC only" : `GET ${path} → ${status}`;
  return `port ${port}${traits.length > 0 ? ` (${traits.join(", ")})` : ""}, ${answer}, `;
}

function describeStop({
  profile,
  stopSignal,
  receivers,
  graceMs,
  routingLagMs,
  secondSignal,
}: Result["target"]): string {
  return [
    `${profile === "docker" ? "" : `as on ${profile}: `}${stopSignal}${receivers === "first" ? "" : " to every process"} with ${formatDuration(graceMs)} of grace`,
    ...(routingLagMs > 0 ? [`${formatDuration(routingLagMs)} of routing lag`] : []),
    ...(secondSignal === "ignored" ? ["a second signal to be ignored"] : []),
  ].join(", ");
}

function heading({ target, runs }: Result): string {
  const ready = runs.map((run) => firstEvent(run, "ready")).find(Boolean);
  const name = target.id && target.id !== target.name ? `${target.id} (${target.name})` : target.name;
  const beside = target.dependencies.length > 0 ? ` with ${listOf(target.dependencies)}` : "";
  return `${name}${beside}: ${ready ? describeReady(ready, target) : "no port, "}${describeStop(target)}`;
}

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

function verdictLine({ verdict, rules, runs, durationMs }: Result, look: Look): string {
  const tallies = Object.entries(STYLES).flatMap(([status, { tally }]) => {
    const amount = rules.filter((rule) => rule.status === status).length;
    return amount > 0 ? [`${amount} ${tally}`] : [];
  });
  const byWarning = verdict === "fail" && !rules.some(({ status }) => status === "fail");
  return `${verdictWord(verdict, look)}  ${tallies.join(", ")}${byWarning ? " (--strict)" : ""}, in ${formatDuration(durationMs)} and ${count(runs.length, "start")}`;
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
  const { rules, notes, found, error } = result;
  if (error)
    return [
      "",
      labelled("", `${titleOf(result)} could not run`, look, paletteOf(look).bold),
      ...[error.message, ...error.details].map(inert),
      "",
    ].join("\n");
  const absent = rules.flatMap((rule) => rule.absent ?? []);
  const untested = result.untested.filter((subject) => !absent.includes(subject));
  const gaps = [...(absent.length > 0 ? [`${absent.join(", ")} (neither found nor hinted)`] : []), ...untested];
  return [
    "",
    labelled("", heading(result), look, paletteOf(look).bold),
    "",
    ...ruleLines(rules, look),
    ...rules.flatMap((rule) => renderDiagnosis(rule, result, look)),
    "",
    ...notes.map((note) => labelled("Note: ", note, look)),
    verdictLine(result, look),
    ...(found.length > 0 ? [labelled("Found: ", `${found.join(", ")}.`, look)] : []),
    ...(gaps.length > 0 ? [labelled("Untested: ", `${gaps.join("; ")}.`, look)] : []),
    "",
  ].join("\n");
}
