import { rules } from "../../suites/index.ts";
import { evidence } from "./story.ts";

/** The statuses when one rule fails: it, and the rules that it blocks. All others pass. */
export function failing(id: string): Record<string, string> {
  const blocked = rules
    .filter((rule) => rule.blockedBy.includes(id) && rule.scenarios(evidence([]).settings).length > 0)
    .map((rule) => [rule.id, "skip"]);
  return { [id]: "fail", ...Object.fromEntries(blocked) };
}
