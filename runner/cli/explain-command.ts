import { renderExplanation, renderRuleList } from "../../reports/explain.ts";
import { rules } from "../../suites/index.ts";
import { rulesNamed } from "../options/selection.ts";
import { lookOf } from "./terminal.ts";

export function runExplain(name: string | undefined): void {
  const look = lookOf(process.stdout);
  const pages = name
    ? rulesNamed(name.toLowerCase(), "").map((rule) => renderExplanation(rule, look))
    : [renderRuleList(rules, look)];
  process.stdout.write(pages.join("\n"));
}
