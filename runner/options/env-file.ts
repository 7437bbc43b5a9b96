import { UsageError } from "../../suites/model/errors.ts";
import { readText } from "./files.ts";

// Written out because dotenv and util.parseEnv skip bad lines silently, and cut `KEY=a#b` at the `#`.
const BLANK = /[ \t]*(?:#.*)?(?:\n|$)/y;
const NAME = /[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*(=|(?=\n|$))/y;
const QUOTED = /[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)')[ \t]*(?:#[^\n]*)?(?:\n|$)/sy;
const BARE = /(?![ \t]*["'])[^\n]*\n?/y;

export function parseEnvFile(source: string, file: string): [string, string][] {
  const text = source.replace(/\r\n?/g, "\n");
  const entries: [string, string][] = [];
  let offset = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    return match;
  };
  const refuse = (problem: string): never => {
    throw new UsageError(`${file}, line ${text.slice(0, offset).split("\n").length}: ${problem}.`);
  };
  const takeValue = (name: string): string => {
    const [quoted, double, single] = take(QUOTED) ?? [];
    if (quoted) return single ?? (double ?? "").replace(/\\([n"\\])/g, (_, letter) => (letter === "n" ? "\n" : letter));
    const [bare = ""] = take(BARE) ?? refuse(`the quotes around the value of ${name} do not match`);
    return bare.replace(/[ \t]#.*/s, "").trim();
  };

  while (offset < text.length) {
    if (take(BLANK)) continue;
    const [, name = "", equals] = take(NAME) ?? refuse("expected NAME=VALUE");
    const value = equals ? takeValue(name) : process.env[name];
    if (value !== undefined) entries.push([name, value]);
  }
  return entries;
}

export function envFile(file: string): [string, string][] {
  return parseEnvFile(readText(file, 1), file);
}
