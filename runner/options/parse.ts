import { refuseContradictions } from "./contradictions.ts";
import type { OptionSpec, OptionTable, Texts } from "./spec.ts";
import { type Options, optionTable } from "./table.ts";
import { at, type Path } from "./texts.ts";
import { yesOrNo } from "./values.ts";

function parseValue(spec: OptionSpec, given: Texts[string], path: Path): unknown {
  const { parse, table } = spec;
  if (table)
    return Object.entries((given ?? {}) as Record<string, Texts>).map(([name, texts]) => ({
      ...parseTable(table, texts, [...path, name]),
      name,
    }));
  if (spec.words) return given;
  if (!parse) return yesOrNo((given as string | undefined) ?? "false");
  if (spec.repeats) return ((given ?? []) as string[]).map((text) => parse(text));
  const text = (given as string | undefined) ?? spec.default;
  return text === undefined ? undefined : parse(text);
}

export function parseTable(table: OptionTable, texts: Texts, path: Path = []): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(table).map(([name, spec]) => [
      name,
      at([...path, name], () => parseValue(spec, texts[name], [...path, name])),
    ]),
  );
}

/** `flags` is the part of `texts` that did not come from a configuration file. It ends each list. */
export function parseOptions(texts: Texts, flags: Texts = texts): Options {
  const options = parseTable(optionTable, texts) as Options;
  refuseContradictions(options);
  // Flags win, so a variable in --env-file outranks one under `env`.
  const countOf = (name: string): number => (flags[name] as string[] | undefined)?.length ?? 0;
  const flaggedFiles = options.envFile.slice(options.envFile.length - countOf("envFile"));
  const cut = options.env.length - countOf("env");
  return { ...options, env: [...options.env.slice(0, cut), ...flaggedFiles.flat(), ...options.env.slice(cut)] };
}

/** Single variables win over files of them. */
export function environmentOf({ env, envFile }: Pick<Options, "env" | "envFile">): Record<string, string> {
  return Object.fromEntries([...envFile.flat(), ...env]);
}
