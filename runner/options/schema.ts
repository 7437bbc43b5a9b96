import { keyOf, type OptionSpec, type OptionTable } from "./spec.ts";
import { optionTable } from "./table.ts";

type Schema = Readonly<Record<string, unknown>>;

const SCALAR = { type: ["string", "number", "boolean"] };
const SUBSTITUTED = { type: "string", pattern: "\\$\\{" };

function shapeOf({ table, isList, pairs, words, repeats, choices, value }: OptionSpec): Schema {
  if (table)
    return isList
      ? { type: "array", items: objectOf(table) }
      : { type: "object", additionalProperties: objectOf(table) };
  const map = { type: "object", additionalProperties: { anyOf: [SCALAR, { type: "null" }] } };
  if (pairs)
    return { anyOf: [map, { type: "array", items: { anyOf: [{ type: "string" }, map] } }, { type: "string" }] };
  if (words || repeats) return { anyOf: [{ type: "array", items: SCALAR }, SCALAR] };
  if (choices) return { anyOf: [{ enum: choices }, SUBSTITUTED] };
  return value
    ? { type: value === "TIME" ? "string" : ["string", "number"] }
    : { anyOf: [{ type: "boolean" }, SUBSTITUTED] };
}

function objectOf(table: OptionTable, without: readonly OptionSpec["scope"][] = [], others: Schema = {}): Schema {
  const entries = Object.entries(table).filter(([, { scope }]) => !without.includes(scope));
  const described = (spec: OptionSpec): Schema => ({
    description: spec.help,
    ...shapeOf(spec),
    ...(spec.default && { default: spec.default }),
  });
  const respelt = entries.filter(([name]) => name !== keyOf(name));
  return {
    type: "object",
    properties: { ...Object.fromEntries(entries.map(([name, spec]) => [keyOf(name), described(spec)])), ...others },
    // Valid, but not offered by an editor.
    patternProperties: {
      "^x-": {},
      ...(respelt.length > 0 && {
        [`^(${respelt.map(([name]) => `${name}|${keyOf(name).replaceAll("-", "_")}`).join("|")})$`]: {},
      }),
    },
    additionalProperties: false,
  };
}

/** The JSON Schema of gskit.yaml. */
export function configSchema(): Schema {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "gskit configuration",
    ...objectOf(optionTable, ["flag"], {
      $schema: { type: "string" },
      targets: {
        description: "several targets by name, each of which adds to the keys above",
        type: "object",
        additionalProperties: objectOf(optionTable, ["flag", "run"]),
      },
    }),
  };
}
