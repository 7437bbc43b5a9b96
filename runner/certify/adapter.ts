import { statSync } from "node:fs";
import { join } from "node:path";
import { rules } from "../../suites/index.ts";
import { CLAIMS, type Claim } from "../../suites/model/certificate.ts";
import { UsageError } from "../../suites/model/errors.ts";
import type { Options } from "../api/options.ts";
import { readConfigFile } from "../options/config-file.ts";
import { parseTable } from "../options/parse.ts";
import { keyOf, type OptionTable, type Texts } from "../options/spec.ts";
import { optionTable } from "../options/table.ts";
import { at, isMap, mapTexts, OptionError, type Path, plainKey, textsOf } from "../options/texts.ts";
import { oneOf, suggest, word } from "../options/values.ts";

const FILE = "adapter.yaml";

/** One form of an adapter. */
export interface Adapter {
  readonly framework: string;
  readonly version: string | undefined;
  readonly variant: string | undefined;
  /** Undefined where they are to be found out. */
  readonly claims: readonly Claim[] | undefined;
  readonly notes: Readonly<Record<string, string>>;
  /** How to get it and start it. */
  readonly launch: Options;
}

export function claimsOf(text: string): Claim[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(oneOf(...(Object.keys(CLAIMS) as Claim[])));
}

/** In a fixed order, and with a protocol that the core rules can be judged in. */
export function soundClaims(claims: readonly Claim[]): Claim[] {
  if (!claims.includes("http") && !claims.includes("grpc")) throw new UsageError("needs http or grpc among them.");
  if (!claims.includes("http") && claims.some((claim) => claim !== "grpc"))
    throw new UsageError("needs http beside anything but grpc.");
  return (Object.keys(CLAIMS) as Claim[]).filter((claim) => claims.includes(claim));
}

function note(text: string): [string, string] {
  const [, id = "", why = ""] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  const ids = rules.map((rule) => rule.id);
  if (!ids.includes(id)) throw new UsageError(`names no rule "${id}".${suggest(id, ids)}`);
  return [id, why.trim()];
}

const { image, build, dockerfile, buildArg, buildStage, command, env } = optionTable;
const LAUNCH = { image, build, dockerfile, buildArg, buildStage, command, env };
const VARIANT = {
  ...LAUNCH,
  protocols: { parse: claimsOf, repeats: true, help: "" },
  notes: { parse: note, repeats: true, pairs: "=", help: "" },
} as const satisfies OptionTable;
const MANIFEST = {
  ...VARIANT,
  framework: { parse: word, help: "" },
  version: { parse: word, help: "" },
} as const satisfies OptionTable;
/** `fixes` and `recognise` are for gskit's own adapters, whose lines its build takes. */
const OTHER_KEYS = ["variants", "fixes", "recognise"];

function adapterOf(shared: Texts, own: Texts, variant: string | undefined, folder: string, path: Path): Adapter {
  const merged: Record<string, Texts[string]> = { ...shared, ...own };
  for (const name of ["env", "buildArg", "notes"])
    merged[name] = [shared[name] ?? [], own[name] ?? []].flat() as string[];
  const texts = mapTexts(MANIFEST, merged, (text, { anchor }) => (anchor ? anchor(text, folder) : text));
  const parsed = parseTable(MANIFEST, texts, path) as {
    framework?: string;
    version?: string;
    protocols: Claim[][];
    notes: [string, string][];
  };
  const { framework, version, protocols, notes } = parsed;
  if (!framework || !version) throw new OptionError([], `needs a ${framework ? "version" : "framework"}.`);
  const launch = Object.fromEntries(Object.keys(LAUNCH).map((name) => [name, texts[name]]));
  return {
    framework,
    version,
    variant,
    claims: at([...path, "protocols"], () => soundClaims(protocols.flat())),
    notes: Object.fromEntries(notes),
    launch: { ...launch, ...(!texts.image && { build: (texts.build as string | undefined) ?? folder }) },
  };
}

/** Each variant of the adapter in a folder. */
export function readAdapters(place: string): Adapter[] {
  const file = statSync(place, { throwIfNoEntry: false })?.isFile() ? place : join(place, FILE);
  if (!statSync(file, { throwIfNoEntry: false }))
    throw new UsageError(`There is no ${file}. Name an adapter's folder, or an image with --image.`);
  const { content, folder, lineOf } = readConfigFile(file);
  try {
    const shared = textsOf(MANIFEST, content, [], OTHER_KEYS);
    const [key = "variants", variants = {}] =
      Object.entries(isMap(content) ? content : {}).find(([name]) => plainKey(name) === "variants") ?? [];
    if (!isMap(variants)) throw new OptionError([key], "takes a map of names.");
    const named = Object.entries(variants).map(([name, own]) =>
      adapterOf(shared, textsOf(VARIANT, own, [key, name]), name, folder, []),
    );
    return named.length > 0 ? named : [adapterOf(shared, {}, undefined, folder, [])];
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    throw new UsageError(
      `${file}, line ${lineOf(error.path)}: ${error.path.map(keyOf).join(".") || "the adapter"} ${error.message}`,
    );
  }
}
