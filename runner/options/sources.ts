import { existsSync } from "node:fs";
import { UsageError } from "../../suites/model/errors.ts";
import { count, listOf } from "../../suites/model/words.ts";
import type { Options as TypedOptions } from "../api/options.ts";
import { anchorPath } from "./anchors.ts";
import type { ConfigFile } from "./config-file.ts";
import { flagOf, keyOf, type OptionSpec, type Texts } from "./spec.ts";
import { substitute } from "./substitute.ts";
import { optionEntries, optionTable } from "./table.ts";
import { at, isMap, mapTexts, OptionError, type Path, plainKey, textsOf } from "./texts.ts";
import { shard, suggest } from "./values.ts";

export const USUAL_FILES: readonly string[] = ["gskit.yaml", "gskit.yml", "gskit.json"];
const specs: Readonly<Record<string, OptionSpec>> = optionTable;
const tableWithout = (...scopes: OptionSpec["scope"][]): typeof specs =>
  Object.fromEntries(optionEntries.filter(([, { scope }]) => !scopes.includes(scope)));
/** What belongs to each way of getting a target, and so gives way when a later layer names another. */
const BUILD_KEYS = ["build", "dockerfile", "buildArg", "buildStage"];
const MANIFEST_KEYS = ["manifest", "workload", "container", "cluster"];
const COMPOSE_KEYS = ["compose", "service", "allowExternal"];

/** The options of one target, from the file and the flags together. */
export interface Source {
  /** Its name in the file. */
  readonly id: string | undefined;
  readonly texts: Texts;
  /** What each part of the file gave, and then the flags. */
  readonly layers: readonly Texts[];
  /** Only what was given outside the file. */
  readonly flags: Texts;
  /** The targets of the whole run, over all of its shards. */
  readonly peers: readonly string[];
  /** Where `run` steps start. */
  readonly folder: string;
  /** The variables that the file took from the environment. */
  readonly substituted: readonly (readonly [string, string])[];
  /** Says where a usage error comes from: the flag, or the file, line and key. */
  locate(error: UsageError): UsageError;
}

interface Layer {
  readonly texts: Texts;
  /** Where it is in the file. Flags have no such place. */
  readonly path?: Path;
}

function supersededBy(later: Texts, earlier: Texts): string[] {
  const isContainer = Boolean(earlier.image ?? earlier.build ?? earlier.compose ?? earlier.manifest);
  const localCommand = isContainer ? [] : ["command", "workdir"];
  // An image replaces that of a Compose service or a manifest, and keeps the rest.

  if (later.manifest)
    return [...(later.build ? [] : BUILD_KEYS), ...(later.compose ? [] : ["compose", "service"]), ...localCommand];
  if (later.image) return [...(later.build ? [] : BUILD_KEYS), ...localCommand];
  if (later.build) return ["image", ...MANIFEST_KEYS, ...(later.compose ? [] : COMPOSE_KEYS), ...localCommand];
  return later.compose ? ["image", ...MANIFEST_KEYS, ...BUILD_KEYS, "dependencies", ...localCommand] : [];
}

/** Later layers win. Maps such as `env` are merged, and lists replaced. */
function merge(layers: readonly Layer[]): Texts {
  const merged: Record<string, Texts[string]> = {};
  for (const { texts } of layers) {
    for (const name of supersededBy(texts, merged)) delete merged[name];

    for (const [name, value] of Object.entries(texts)) {
      const [spec, earlier] = [specs[name], merged[name]];
      if (spec?.isList)
        merged[name] = { ...[...Object.values(earlier ?? {}), ...Object.values(value ?? {})] } as object as Record<
          string,
          Texts
        >;
      else if (spec?.table) merged[name] = { ...(earlier as object), ...(value as object) };
      else
        merged[name] =
          spec?.pairs || name === "envFile" ? [...((earlier ?? []) as string[]), ...(value as string[])] : value;
    }
  }
  return merged;
}

function describe(
  config: ConfigFile | undefined,
  layerPath: Path | undefined,
  path: Path,
  problem: string,
  details: readonly string[],
): UsageError {
  const [first = "", ...rest] = path;
  if (!config || !layerPath)
    return new UsageError(
      `${[specs[first]?.scope === "file" || !specs[first] ? first : flagOf(first), ...rest].join(".")} ${problem}`,
      details,
    );
  const full = [...layerPath, ...path];
  const key = [
    ...layerPath,
    ...path.map((step, index) => (index % 2 === 0 && Object.hasOwn(specs, step) ? keyOf(step) : step)),
  ].join(".");
  return new UsageError(`${config.file}, line ${config.lineOf(full)}: ${key || "the file"} ${problem}`, details);
}

function locator(config: ConfigFile | undefined, layers: readonly Layer[]): Source["locate"] {
  return (error) => {
    const [, flag = "", problem = ""] = /^--([\w-]+):? (.*)$/s.exec(error.message) ?? [];
    const named = Object.keys(specs).find((name) => keyOf(name) === flag);
    const path = error instanceof OptionError ? error.path : named && [named];
    if (!path) return error;
    const layer = layers.findLast(({ texts }) => (path[0] ?? "") in texts);
    if (!(error instanceof OptionError) && !layer?.path) return error;
    return describe(
      config,
      layer?.path,
      path,
      error instanceof OptionError ? error.message : problem.replace(/^there is no rule/, "names no rule"),
      error.details,
    );
  };
}

/** Runs `work` on a part of the file, and gives an error in it its line. */
function inFile<T>(config: ConfigFile | undefined, path: Path | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof OptionError ? describe(config, path, error.path, error.message, []) : error;
  }
}

async function findConfig(named: string | undefined): Promise<ConfigFile | undefined> {
  if (named === "none") return undefined;
  const files = named === undefined ? USUAL_FILES.filter((file) => existsSync(file)) : [named];
  if (files.length > 1) throw new UsageError(`This folder has ${listOf(files)}. Choose one with --config.`);
  // The parser is loaded only when there is something to parse.
  return files[0] === undefined ? undefined : (await import("./config-file.ts")).readConfigFile(files[0]);
}

function namedLayers(config: ConfigFile): Map<string, Layer> {
  const [key = "targets", targets = null] =
    Object.entries(isMap(config.content) ? config.content : {}).find(([name]) => plainKey(name) === "targets") ?? [];
  if (targets !== null && !isMap(targets)) throw describe(config, [], [key], "takes a map of names.", []);
  return new Map(
    Object.entries(targets ?? {}).map(([id, given]) => {
      const path = [key, id];
      return [id, { path, texts: inFile(config, path, () => textsOf(tableWithout("flag", "run"), given)) }];
    }),
  );
}

function chooseTargets(config: ConfigFile | undefined, ids: readonly string[], flags: Texts): (string | undefined)[] {
  const wanted = ((flags.target ?? []) as string[]).flatMap((text) => text.split(",").map((id) => id.trim()));
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    const known =
      config && ids.length > 0 ? `${config.file} has ${listOf(ids)}` : "no configuration file here has targets";
    throw new UsageError(`--target names "${unknown}", but ${known}.${suggest(unknown, ids)}`);
  }
  if (wanted.length > 0) return [...new Set(wanted)];
  // Flags that name a target of their own would otherwise make each of the file's targets that same one.
  const namesOwn = ["image", "build", "compose", "manifest", "command"].some((name) => name in flags);
  return ids.length === 0 || (namesOwn && ids.length > 1) ? [undefined] : [...ids];
}

/** Dealt like cards, so that neighbours in the file, which often cost alike, are spread out. */
function inShard<T>(targets: readonly T[], flags: Texts): readonly T[] {
  if (flags.shard === undefined) return targets;
  const { index, of } = inFile(undefined, undefined, () => at(["shard"], () => shard(flags.shard as string)));
  if (of > targets.length)
    throw new UsageError(
      `--shard asks for ${of} parts of ${count(targets.length, "target")}, so some would test nothing.`,
    );
  return targets.filter((_, position) => position % of === index - 1);
}

function sourceOf(
  id: string | undefined,
  config: ConfigFile | undefined,
  written: readonly Layer[],
  flags: Texts,
): Omit<Source, "peers"> {
  const substituted: [string, string][] = [];
  const folder = config?.folder ?? ".";
  const resolve = (text: string, { anchor }: OptionSpec): string => {
    const filled = substitute(text, process.env, (name, value) => substituted.push([name, value]));
    return anchor ? anchor(filled, folder) : filled;
  };
  // What a later layer replaces is never used, so a variable in it need not be set.
  const inForce = ({ texts }: Layer, index: number): Texts => {
    const later = [...written.slice(index + 1), { texts: flags }];
    const isReplaced = (name: string): boolean =>
      later.some((layer) => supersededBy(layer.texts, texts).includes(name) || typeof layer.texts[name] === "string");
    return Object.fromEntries(Object.entries(texts).filter(([name]) => !isReplaced(name)));
  };
  const resolved = written.map((layer, index) => ({
    ...layer,
    texts: inFile(config, layer.path, () => mapTexts(specs, inForce(layer, index), resolve)),
  }));
  const layers = [...resolved, { texts: flags }];
  const texts = merge(layers);
  const isLocal = !(texts.image ?? texts.build ?? texts.compose ?? texts.manifest);
  const workdir = isLocal &&
    texts.command &&
    !flags.command &&
    !flags.workdir && { workdir: anchorPath((texts.workdir as string | undefined) ?? ".", folder) };
  return {
    id,
    texts: { ...texts, ...workdir },
    layers: layers.map((layer) => layer.texts),
    flags,
    folder,
    substituted,
    locate: locator(config, layers),
  };
}

/** The targets that some options stand for, once the configuration file is taken into account. */
export async function sourcesOf(typed: TypedOptions): Promise<Source[]> {
  const given = inFile(undefined, undefined, () => textsOf(specs, typed));
  const flags = Object.fromEntries(
    Object.entries(given).filter(([name, value]) => name !== "command" || (value as string[]).length > 0),
  );
  const config = await findConfig(flags.config as string | undefined);
  const top = config && {
    path: [],
    texts: inFile(config, [], () => textsOf(tableWithout("flag"), config.content, [], ["targets", "$schema"])),
  };
  const named = config ? namedLayers(config) : new Map<string, Layer>();
  const ids = chooseTargets(config, [...named.keys()], flags);
  return inShard(ids, flags).map((id) => ({
    ...sourceOf(
      id,
      config,
      [top, id === undefined ? undefined : named.get(id)].flatMap((layer) => layer ?? []),
      flags,
    ),
    peers: ids.flatMap((each) => each ?? []),
  }));
}
