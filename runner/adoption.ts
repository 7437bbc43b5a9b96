import { failsGate, type RuleResult } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";
import type { Options } from "./options/table.ts";
import { type Level, suggest } from "./options/values.ts";

export interface Allowances extends Pick<Options, "knownFailures" | "strict"> {
  readonly levels: ReadonlyMap<string, Level>;
  /** YYYY-MM-DD, in UTC. */
  readonly today: string;
}

export interface Adopted {
  readonly rules: RuleResult[];
  readonly stale: string[];
  /** The rules that an excused failure keeps from being judged. */
  readonly untested: string[];
}

function atLevel(rule: RuleResult, level: Level | undefined): RuleResult {
  const { status: judged } = rule;
  const status =
    level === "warn" && judged === "fail" ? "warn" : level === "error" && judged === "warn" ? "fail" : judged;
  return status === judged ? rule : { ...rule, status, judged, summary: `${rule.summary} (Set to ${level}.)` };
}

function whyStale(
  { rule: id = "", expires }: Options["knownFailures"][number],
  rules: readonly RuleResult[],
  { today, strict }: Allowances,
): string[] {
  const rule = rules.find((each) => each.id === id);
  if (!rule)
    return [
      `The known failure ${id} names no rule.${suggest(
        id,
        rules.map((each) => each.id),
      )}`,
    ];
  if (expires && expires < today) return [`The known failure ${id} expired on ${expires}. Fix it, or set a new date.`];
  // A rule that was skipped or inconclusive may well fail still.
  const isMended =
    (rule.status === "pass" || rule.status === "warn") && rule.judged !== "fail" && !failsGate(rule, strict);
  return isMended
    ? [
        `The known failure ${id} ${rule.status === "pass" ? "now passes" : "is now only a warning"}. Take it off the list.`,
      ]
    : [];
}

function excused(rule: RuleResult, { knownFailures, today, strict }: Allowances): RuleResult {
  const entry = knownFailures.find((each) => each.rule === rule.id && (each.expires ?? today) >= today);
  if (!entry || !failsGate(rule, strict)) return rule;
  const { reason = "", expires } = entry;
  const summary = `${rule.summary} (Known${expires ? ` until ${expires}` : ""}: ${reason})`;
  return {
    ...rule,
    status: "warn",
    judged: rule.judged ?? rule.status,
    known: { reason, ...(expires && { expires }) },
    summary,
  };
}

/** Applies the levels and known failures with which a service that fails today adopts the gate. */
export function adopt(judged: readonly RuleResult[], allowances: Allowances): Adopted {
  const levelled = judged.map((rule) => atLevel(rule, allowances.levels.get(rule.id)));
  const rules = levelled.map((rule) => excused(rule, allowances));
  const untested = rules.flatMap(({ id, status }) => {
    const behind = rules.filter(({ blockedBy }) => blockedBy === id).length;
    return behind > 0 && status !== "fail" ? [`${count(behind, "rule")} that ${id} blocks while it fails`] : [];
  });
  return { rules, untested, stale: allowances.knownFailures.flatMap((entry) => whyStale(entry, levelled, allowances)) };
}
