import { rules } from "../../suites/index.ts";

/** The statuses when one rule fails: it, and the rules that it blocks. All others pass. */
export function failing(id: string): Record<string, string> {
  const blocked = rules.filter(({ blockedBy }) => blockedBy.includes(id)).map((rule) => [rule.id, "skip"]);
  return { [id]: "fail", ...Object.fromEntries(blocked) };
}
