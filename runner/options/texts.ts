import { UsageError } from "../../suites/model/errors.ts";
import { keyOf, type OptionSpec, type OptionTable, type Texts } from "./spec.ts";
import { commandWords } from "./steps.ts";
import { suggest } from "./values.ts";

export type Path = readonly string[];

/** A fault in one option. Its message completes a sentence that begins with the option's name. */
export class OptionError extends UsageError {
  readonly path: Path;

  constructor(path: Path, problem: string) {
    super(problem);
    this.path = path;
  }
}

/** Runs `work`, and says where a usage error in it belongs. */
export function at<T>(path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof UsageError && !(error instanceof OptionError) ? new OptionError(path, error.message) : error;
  }
}

export function isMap(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `readyTimeout`, `ready_timeout` and `Ready-Timeout` are all `ready-timeout`. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

function textOf(value: unknown): string {
  if (["string", "number", "boolean"].includes(typeof value)) return String(value);
  if (value instanceof Date) return String(value.toJSON()).slice(0, 10);
  const hint = isMap(value) ? " Put quotes around a value that holds `: ` or starts with `{`." : "";
  throw new UsageError(
    `takes one value, not ${Array.isArray(value) ? "a list" : isMap(value) ? "a map" : "an empty one"}.${hint}`,
  );
}

function pairsOf(value: unknown, joint: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => (isMap(item) ? pairsOf(item, joint) : [textOf(item)]));
  if (!isMap(value)) return [textOf(value)];
  return Object.entries(value).flatMap(([key, each]) =>
    each === undefined ? [] : each === null ? [key] : [`${key}${joint}${textOf(each)}`],
  );
}

function valueText(spec: OptionSpec, value: unknown, path: Path): Texts[string] {
  const { table, isList, pairs, words, repeats } = spec;
  if (table) {
    if (isList ? !Array.isArray(value) : !isMap(value))
      throw new UsageError(isList ? "takes a list." : "takes a map of names.");
    return Object.fromEntries(
      Object.entries(value as object).map(([name, each]) => [name, textsOf(table, each, [...path, name])]),
    );
  }
  if (pairs) return pairsOf(value, pairs);
  if (words && !Array.isArray(value)) return commandWords(textOf(value));
  return words || repeats ? [value].flat().map(textOf) : textOf(value);
}

/** Checks the keys and shapes of some options, however they were given, and turns every value into text. */
export function textsOf(table: OptionTable, given: unknown, path: Path = [], otherKeys: readonly string[] = []): Texts {
  if (given === null || given === undefined) return {};
  if (!isMap(given)) throw new OptionError(path, "takes keys and values, such as `image: myapp`.");
  const names = Object.keys(table);
  const texts: Record<string, Texts[string]> = {};
  for (const [key, value] of Object.entries(given)) {
    // Keys that start with x- are the user's own, for YAML's anchors.
    if (value === undefined || key.startsWith("x-") || otherKeys.includes(plainKey(key))) continue;
    const here = [...path, key];
    const name = names.find((each) => plainKey(each) === plainKey(key));
    const spec = name && table[name];
    // What follows an odd character may be a secret.
    if (!spec)
      throw new OptionError(
        [...path, key.replace(/(?<=[^\w$ -]).+/s, "…")],
        `is not an option${path.length > 0 ? " here" : ""}.${suggest(keyOf(key), [...names.map(keyOf), ...otherKeys])}`,
      );
    if (name in texts) throw new OptionError(here, "is given twice.");
    if (value !== null) texts[name] = at(here, () => valueText(spec, value, here));
  }
  return texts;
}

/** Changes each text, knowing which option it belongs to. */
export function mapTexts(
  table: OptionTable,
  texts: Texts,
  change: (text: string, spec: OptionSpec) => string,
  path: Path = [],
): Texts {
  const entries = Object.entries(texts).map(([name, value]) => {
    const spec = table[name] as OptionSpec;
    const here = [...path, name];
    const { table: inner } = spec;
    if (inner) {
      const sets = Object.entries(value as Record<string, Texts>);
      return [
        name,
        Object.fromEntries(sets.map(([key, each]) => [key, mapTexts(inner, each, change, [...here, key])])),
      ];
    }
    return [
      name,
      at(here, () => (Array.isArray(value) ? value.map((text) => change(text, spec)) : change(value as string, spec))),
    ];
  });
  return Object.fromEntries(entries);
}
