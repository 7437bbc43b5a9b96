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

/** `layers` are what `texts` was merged from. A later one's file of variables outranks an earlier one's single variables. */
export function parseOptions(texts: Texts, layers: readonly Texts[] = [texts]): Options {
  const options = parseTable(optionTable, { ...(texts.manifest && { profile: "kubernetes" }), ...texts }) as Options;
  refuseContradictions(options);
  const [files, singles] = [[...options.envFile], [...options.env]];
  const env = layers.flatMap((layer) => [
    ...files.splice(0, (layer.envFile as string[] | undefined)?.length ?? 0).flat(),
    ...singles.splice(0, (layer.env as string[] | undefined)?.length ?? 0),
  ]);
  return { ...options, env };
}

/** Single variables win over files of them. */
export function environmentOf({ env, envFile }: Pick<Options, "env" | "envFile">): Record<string, string> {
  return Object.fromEntries([...envFile.flat(), ...env]);
}
