import { join, quote } from "shlex";
import type { Redact } from "./secrets.ts";
import type { Source } from "./sources.ts";
import { flagOf } from "./spec.ts";
import { optionEntries } from "./table.ts";

type Origin = Pick<Source, "id" | "flags">;

function commandOf(verb: string, { id, flags }: Origin, more: readonly string[], redact: Redact): string {
  const typed = optionEntries.flatMap(([key, { presentation, scope, words, value }]) => {
    const given = flags[key] as string | string[] | undefined;
    if (given === undefined || presentation || scope === "file") return [];
    if (!value) return [given === "true" ? flagOf(key) : flagOf(key).replace("--", "--no-")];
    return [words ? join(given as string[]) : given].flat().flatMap((text) => [flagOf(key), text]);
  });
  const words = [
    ...["gskit", verb, ...typed],
    ...(id === undefined ? [] : ["--target", id]),
    ...more,
    ...(flags.command ? ["--", ...(flags.command as string[])] : []),
  ];
  return words.map((word) => quote(redact(word))).join(" ");
}

/** The command that judges one rule again, with secrets masked. */
export function reproduceCommand(origin: Origin, ruleId: string, isRequired: boolean, redact: Redact): string {
  return commandOf("test", origin, ["--only", ruleId, ...(isRequired ? ["--require", ruleId] : [])], redact);
}

export function replayCommand(origin: Origin, more: readonly string[], redact: Redact): string {
  return commandOf("chaos", origin, more, redact);
}
