import type { Rule } from "../suites/model/rule.ts";
import { labelled, paletteOf } from "./layout.ts";
import type { Look } from "./look.ts";

export function renderRuleList(rules: readonly Rule[], look: Look): string {
  const width = Math.max(...rules.map(({ id }) => id.length)) + 2;
  const lines = rules.map(({ id, requirement }) => labelled(paletteOf(look).bold(id.padEnd(width)), requirement, look));
  return `${lines.join("\n")}\n\nFor more: gskit explain RULE\n`;
}

export function renderExplanation({ id, requirement, method, blockedBy, causes }: Rule, look: Look): string {
  const { bold, dim } = paletteOf(look);
  const row = (label: string, text: string): string => labelled(`  ${dim(label.padEnd(8))}`, text, look);
  return [
    bold(id),
    row("Holds", requirement),
    row("Test", method),
    ...(blockedBy.length > 0 ? [row("Skipped", `When ${blockedBy.join(" or ")} fails.`)] : []),
    ...Object.values(causes).flatMap(({ cause, fix }) => ["", row("Cause", cause), row("Fix", fix)]),
    "",
  ].join("\n");
}
