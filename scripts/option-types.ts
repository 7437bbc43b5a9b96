import type { OptionSpec, OptionTable } from "../runner/options/spec.ts";
import { optionTable } from "../runner/options/table.ts";

function typeOf({ table, isList, pairs, words, repeats, choices, value }: OptionSpec): string {
  if (table) return isList ? `readonly ${membersOf(table)}[]` : `Readonly<Record<string, ${membersOf(table)}>>`;
  const entry = value === "RULE=LEVEL" ? '"off" | "warn" | "error"' : "string | number | boolean | undefined";
  if (pairs) return `Readonly<Record<string, ${entry}>> | readonly string[] | string`;
  if (words || repeats) return "readonly string[] | string";
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (value === "N" || value === "PORT") return "number | string";
  return value ? "string" : "boolean";
}

function membersOf(table: OptionTable): string {
  const members = Object.entries(table).map(([name, spec]) => {
    const comment = `${spec.value ? `${spec.value}: ` : ""}${spec.help}${spec.default ? ` (default: ${spec.default})` : ""}`;
    return `/** ${comment.replaceAll("*/", "* /")} */\nreadonly ${name}?: ${typeOf(spec)} | undefined;`;
  });
  return `{\n${members.join("\n")}\n}`;
}

/** The source of the API's options, spelt out so that an editor can show the help for each. */
export function optionTypes(): string {
  return `// Made from runner/options/table.ts by \`npm run schemas\`.

/** The options of \`gskit test\`. A TIME is text with a unit, such as "10s". */
export interface Options ${membersOf(optionTable)}
`;
}
