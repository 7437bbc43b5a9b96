import { rules } from "../../suites/index.ts";
import { UsageError } from "../../suites/model/errors.ts";
import type { Rule } from "../../suites/model/rule.ts";
import type { Options } from "./table.ts";
import { type Level, nearest } from "./values.ts";

export interface Selection {
  readonly selected: ReadonlySet<string>;
  readonly required: ReadonlySet<string>;
  /** Those that the user asked for in particular. */
  readonly named: ReadonlySet<string>;
  readonly levels: ReadonlyMap<string, Level>;
}

/** The rules that a name stands for: an id, or a subject such as `http` or `http/*`. */
export function rulesNamed(name: string, context: string): Rule[] {
  const subject = name === "ws" ? "websocket" : name.replace(/\/\*?$/, "");
  const found = rules.filter(({ id }) => id === name || id.startsWith(`${subject}/`));
  if (found.length > 0) return found;

  const ids = rules.map(({ id }) => id);
  const meant =
    ids.find((id) => id.endsWith(`/${name}`)) ?? nearest(name, [...ids, ...ids.map((id) => id.replace(/\/.*/, ""))]);
  throw new UsageError(
    `${context}there is no rule "${name}". ${meant ? `Did you mean ${meant}?` : "`gskit explain` lists them."}`,
  );
}

/** Leaving out a required rule is a contradiction, unless it is a file that requires it. */
export function selectRules(
  options: Pick<Options, "only" | "skip" | "require" | "rules">,
  isRequiredByFile = false,
): Selection {
  const idsIn = (key: "only" | "skip" | "require"): string[] =>
    options[key].flat().flatMap((name) => rulesNamed(name, `--${key}: `).map(({ id }) => id));
  const [only, skipped, required] = [idsIn("only"), idsIn("skip"), idsIn("require")];
  // A rule's own level outranks its subject's.
  const isOneRule = (name: string): boolean => rules.some(({ id }) => id === name);
  const levels = new Map(
    options.rules
      .flat()
      .toSorted(([a], [b]) => Number(isOneRule(a)) - Number(isOneRule(b)))
      .flatMap(([name, level]) => rulesNamed(name, "--rules: ").map(({ id }) => [id, level] as const)),
  );
  const selected = rules
    .map(({ id }) => id)
    .filter((id) => (only.length === 0 || only.includes(id)) && !skipped.includes(id) && levels.get(id) !== "off");
  if (selected.length === 0) throw new UsageError("No rule is left to judge by --only, --skip and --rules.");
  const excluded = options.require
    .flat()
    .find((name) => rulesNamed(name, "").every(({ id }) => !selected.includes(id)));
  if (excluded && !isRequiredByFile)
    throw new UsageError(`--require names ${excluded}, which is left out by --only, --skip or --rules.`);
  return {
    levels,
    selected: new Set(selected),
    required: new Set(required),
    named: new Set([...required, ...options.only.flat()]),
  };
}
