import { join, quote } from "shlex";
import type { Redact } from "./secrets.ts";
import type { Source } from "./sources.ts";
import { flagOf } from "./spec.ts";
import { optionEntries } from "./table.ts";

/** The command that judges one rule again, with secrets masked. */
export function reproduceCommand(
  { id, flags }: Pick<Source, "id" | "flags">,
  ruleId: string,
  isRequired: boolean,
  redact: Redact,
): string {
  const typed = optionEntries.flatMap(([key, { presentation, scope, words, value }]) => {
    const given = flags[key] as string | string[] | undefined;
    if (given === undefined || presentation || scope === "file") return [];
    if (!value) return [given === "true" ? flagOf(key) : flagOf(key).replace("--", "--no-")];
    return [words ? join(given as string[]) : given].flat().flatMap((text) => [flagOf(key), text]);
  });
  const words = [
    ...["gskit", "test", ...typed],
    ...(id === undefined ? [] : ["--target", id]),
    ...["--only", ruleId, ...(isRequired ? ["--require", ruleId] : [])],
    ...(flags.command ? ["--", ...(flags.command as string[])] : []),
  ];
  return words.map((word) => quote(redact(word))).join(" ");
}
