import { closeSync, openSync, readSync } from "node:fs";
import { messageOf, UsageError } from "../../suites/model/errors.ts";

const LARGEST_BYTES = 1024 * 1024;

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

/** Reads no further than the limit, since the file may be a pipe or a device. */
function readBounded(file: string): Buffer {
  const buffer = Buffer.alloc(LARGEST_BYTES + 1);
  const descriptor = openSync(file, "r");
  try {
    let length = 0;
    for (let read = -1; read !== 0 && length < buffer.length; length += read) {
      read = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    if (length > LARGEST_BYTES) throw new Error("it is larger than 1 MiB");
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export function envFile(file: string): [string, string][] {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(readBounded(file));
    if (text.includes("\0")) throw new TypeError("binary");
  } catch (error) {
    throw new UsageError(
      `cannot read ${file}: ${error instanceof TypeError ? "it is not UTF-8 text" : messageOf(error)}.`,
    );
  }
  return parseEnvFile(text, file);
}
