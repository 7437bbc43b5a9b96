import { failsGate, type RuleResult } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";
import type { Options } from "./options/table.ts";
import { type Level, suggest } from "./options/values.ts";

export interface Allowances extends Pick<Options, "knownFailures" | "strict"> {
  readonly levels: ReadonlyMap<string, Level>;
  readonly required?: ReadonlySet<string>;
  /** YYYY-MM-DD, in UTC. */
  readonly today: string;
  /** False for chaos, which may simply not have met a failure. */
  readonly isExhaustive?: boolean;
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
  { today, isExhaustive = true }: Allowances,
): string[] {
  const rule = rules.find((each) => each.id === id);
  if (!rule && rules.some((each) => each.id.startsWith(`${id}/`)))
    return [`The known failure ${id} names a subject. Name one rule of it.`];
  if (!rule)
    return [
      `The known failure ${id} names no rule.${suggest(
        id,
        rules.map((each) => each.id),
      )}`,
    ];
  if (expires && expires < today) return [`The known failure ${id} expired on ${expires}. Fix it, or set a new date.`];
  // A warning fails under --strict, and a rule that was skipped or inconclusive may well fail still.
  return rule.status === "pass" && isExhaustive ? [`The known failure ${id} now passes. Take it off the list.`] : [];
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
  const allowed = levelled.map((rule) => excused(rule, allowances));
  const rules = allowed.map((rule): RuleResult => {
    const isHidden =
      rule.blockedBy &&
      allowances.required?.has(rule.id) &&
      !allowed.some(({ id, status }) => id === rule.blockedBy && status === "fail");
    return isHidden
      ? { ...rule, status: "inconclusive", summary: `Required, but it cannot be judged while ${rule.blockedBy} fails.` }
      : rule;
  });
  const untested = rules.flatMap(({ id, status }) => {
    const behind = rules.filter(({ blockedBy }) => blockedBy === id).length;
    return behind > 0 && status !== "fail" ? [`${count(behind, "rule")} that ${id} blocks while it fails`] : [];
  });
  return { rules, untested, stale: allowances.knownFailures.flatMap((entry) => whyStale(entry, levelled, allowances)) };
}
