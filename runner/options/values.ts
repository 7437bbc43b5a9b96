import { existsSync } from "node:fs";
import { METHODS, validateHeaderName, validateHeaderValue } from "node:http";
import { resolve } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { UsageError } from "../../suites/model/errors.ts";
import type { Route } from "../../suites/model/settings.ts";
import { listOf } from "../../suites/model/words.ts";

// Each parser throws a UsageError that completes the sentence "--flag …".

const UNIT_MS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hours?)$/, 3_600_000],
];
const LONGEST_MS = 3_600_000;
const DURATION_PART = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy;

/** The likeliest meant among some names, if any is close. */
export function nearest(name: string, names: readonly string[]): string | undefined {
  const letters = (text: string): string => [...text].sort().join("");
  const best =
    names.find((each) => letters(each) === letters(name)) ?? (names.length > 0 ? closest(name, [...names]) : undefined);
  if (best && distance(name, best) <= Math.max(2, name.length / 3)) return best;
  return names.find(
    (each) =>
      Math.min(name.length, each.length) >= 3 &&
      (each.startsWith(name) || name.startsWith(each) || name.endsWith(each) || each.endsWith(name)),
  );
}

export function suggest(name: string, names: readonly string[]): string {
  const best = nearest(name, names);
  return best ? ` Did you mean ${best}?` : "";
}

export function durationOrZero(text: string): number {
  return /^\s*0+(\.0+)?\s*(m?s)?\s*$/i.test(text) ? 0 : duration(text);
}

export function duration(text: string): number {
  const clean = text.trim().toLowerCase();
  if (/^[\d.]+$/.test(clean) && Number(clean) > 0) throw new UsageError(`needs a unit: ${clean}s or ${clean}ms.`);
  const parts = [...clean.matchAll(DURATION_PART)];
  const ms = parts.reduce(
    (sum, [, amount, unit = ""]) =>
      sum + Number(amount) * (UNIT_MS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
    0,
  );
  if (parts.map(([part]) => part).join("") !== clean || !(ms > 0)) {
    throw new UsageError(`takes a duration above zero, such as 500ms, 10s or 1m30s, not "${text}".`);
  }
  if (ms > LONGEST_MS) throw new UsageError(`can be at most 1h, not "${text}".`);
  return ms;
}

export function integer(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= least && value <= most))
      throw new UsageError(`takes a whole number from ${least} to ${most}, not "${text}".`);
    return value;
  };
}

export function oneOf<const Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((each) => each === text.trim().toLowerCase());
    if (!choice)
      throw new UsageError(
        `takes ${listOf(choices, "or")}, not "${text}".${suggest(text.trim().toLowerCase(), choices)}`,
      );
    return choice;
  };
}

export function word(text: string): string {
  if (!text.trim() || /^-./.test(text)) throw new UsageError(`needs a value${text.trim() && `, not "${text}"`}.`);
  return text.trim();
}

export function path(text: string): string {
  const clean = text.trim();
  if (!clean.startsWith("/")) throw new UsageError(`takes a path that starts with "/", not "${text}".`);
  return clean.replace(/[^\x21-\x7e]+/g, encodeURIComponent);
}

export function route(text: string, usualMethod = "GET"): Route {
  const [, method = usualMethod, rest = text] = /^\s*([a-z]+)\s+(.*)$/is.exec(text) ?? [];
  if (!METHODS.includes(method.toUpperCase()))
    throw new UsageError(`takes a path or 'METHOD PATH', and "${method}" is no method.`);
  return { method: method.toUpperCase(), path: path(rest) };
}

/** Never quotes the text, which may be a secret. */
export function header(text: string): [string, string] {
  const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  try {
    validateHeaderName(name.trim());
    validateHeaderValue(name, value.trim());
  } catch {
    throw new UsageError("takes 'Name: value', on one line and in Latin-1.");
  }
  const key = name.trim().toLowerCase();
  if (["connection", "content-length", "transfer-encoding", "upgrade", "expect"].includes(key)) {
    throw new UsageError(`cannot set ${name.trim()}, which gskit needs to control.`);
  }
  return [key, value.trim()];
}

/** `NAME` alone takes its value from gskit's own environment, as it does for docker. */
export function variable(text: string): [string, string] {
  const [, name, value = process.env[name ?? ""]] = /^([^=\s]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name) throw new UsageError("takes NAME=VALUE, or the NAME of a variable to pass on.");
  // Anything else may be a name and its secret, run together.
  if (value === undefined && !/^[\w.-]+$/.test(name))
    throw new UsageError("takes NAME=VALUE. In YAML, put a space after the colon.");
  if (value === undefined) throw new UsageError(`${name} has no value, and is not set here. Write ${name}=VALUE.`);
  return [name, value];
}

export function grpcMethod(text: string): string {
  const [, service, method] = /^\s*\/?([\w.]+)[/.](\w+)\s*$/.exec(text) ?? [];
  if (!service) throw new UsageError(`takes package.Service/Method, not "${text}".`);
  return `/${service}/${method}`;
}

export function token(text: string): string {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(text.trim())) throw new UsageError("takes one name, with no spaces or commas.");
  return text.trim();
}

export function port(text: string): number | "none" {
  return text.trim().toLowerCase() === "none" ? "none" : integer(1, 65_535)(text);
}

export function yesOrNo(text: string): boolean {
  if (/^\s*(true|yes|on|1)\s*$/i.test(text)) return true;
  if (/^\s*(false|no|off|0|)\s*$/i.test(text)) return false;
  throw new UsageError(`takes true or false, not "${text}".`);
}

export function cores(text: string): number {
  if (!(Number(text) >= 0.01 && Number(text) <= 1024))
    throw new UsageError(`takes a number of cores, such as 0.5, not "${text}".`);
  return Number(text);
}

export function size(text: string): number {
  const [, amount, unit = ""] = /^\s*(\d+(?:\.\d+)?)\s*([kmg])i?b?\s*$/i.exec(text) ?? [];
  if (!Number(amount)) throw new UsageError(`takes a size with a unit, such as 512m or 2g, not "${text}".`);
  return Math.round(Number(amount) * 1024 ** ("kmg".indexOf(unit.toLowerCase()) + 1));
}

/** As `docker run --volume` takes it, with a folder's path made absolute. */
export function mount(text: string): string {
  const [, source = "", rest] = /^\s*([^:]+)(:\/[^:]*(?::[\w,]+)?)\s*$/.exec(text) ?? [];
  if (!rest) throw new UsageError(`takes SOURCE:/PATH or SOURCE:/PATH:ro, not "${text}".`);
  if (!/^\.|\//.test(source)) return source + rest;
  if (!existsSync(source)) throw new UsageError(`finds no ${source}.`);
  return resolve(source) + rest;
}

export type Level = "off" | "warn" | "error";

export function level(text: string): [string, Level] {
  const [, rule, name] = /^\s*([^\s=:]+)\s*[=:](.*)$/s.exec(text) ?? [];
  if (!rule) throw new UsageError(`takes RULE=LEVEL, such as signal/second=warn, not "${text}".`);
  return [rule.toLowerCase(), oneOf("off", "warn", "error")(name ?? "")];
}

export function shard(text: string): { index: number; of: number } {
  const [index = 0, of = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > of) throw new UsageError(`takes I/N, counting from 1, such as 2/4, not "${text}".`);
  return { index, of };
}

/** Year first, since 01/02/2027 is two different days. */
export function date(text: string): string {
  const [, year, month = "", day = ""] =
    /^\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T00:00:00(?:\.0+)?Z?)?\s*$/.exec(text) ?? [];
  const written = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (!new Date(written).toJSON()?.startsWith(written))
    throw new UsageError(`takes a day as YYYY-MM-DD, not "${text}".`);
  return written;
}
