import type { Redact } from "./secrets.ts";
import { flagOf, optionEntries, type TypedOptions } from "./table.ts";

function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that judges one rule again, with secrets masked. */
export function reproduceCommand(typed: TypedOptions, ruleId: string, redact: Redact): string {
  const flags = optionEntries.flatMap(([key, { presentation }]) =>
    [presentation ? [] : (typed[key] ?? [])].flat().flatMap((value) => {
      if (typeof value === "string") return [flagOf(key), value];
      return value ? [flagOf(key)] : [];
    }),
  );
  const command = typed.command?.length ? ["--", ...typed.command] : [];
  return ["gskit", "test", ...flags, "--only", ruleId, ...command].map((word) => shellQuote(redact(word))).join(" ");
}
