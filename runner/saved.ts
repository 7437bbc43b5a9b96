import validate from "../docs/schemas/result.json?validator";
import { UsageError } from "../suites/model/errors.ts";
import { type ResultFile, titleOf, unmerge } from "../suites/model/merged.ts";
import type { Result } from "../suites/model/result.ts";
import { listOf } from "../suites/model/words.ts";
import { readText } from "./options/files.ts";

const LARGEST_MIB = 256;

export function readJsonFile(file: string, mostMib: number): unknown {
  const text = readText(file === "-" ? "/dev/stdin" : file, mostMib);
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${file} is ${text.trim() ? "not valid JSON, or is cut short" : "empty"}.`);
  }
}

function isValid(content: unknown, file: string): boolean {
  try {
    return validate(content);
  } catch {
    throw new UsageError(`${file} is nested too deeply.`);
  }
}

function readResults(file: string): Result[] {
  const content = readJsonFile(file, LARGEST_MIB);
  const version = (content as { schemaVersion?: unknown } | null)?.schemaVersion;
  if (typeof version === "number" && version > 1)
    throw new UsageError(`${file} has schema version ${version}, from a newer gskit than this one.`);
  if (isValid(content, file)) return unmerge(content as ResultFile);
  // Of the ways in which it fails each alternative, the deepest is the likeliest to be the real one.
  const [deepest] = (validate.errors ?? []).toSorted((a, b) => b.instancePath.length - a.instancePath.length);
  throw new UsageError(
    `${file} is not a result that --json wrote: ${deepest?.instancePath || "it"} ${deepest?.message}.`,
  );
}

/** A shard that never reported may be the one that failed, so its absence must not read as a pass. */
function withMissingShards(results: readonly Result[]): readonly Result[] {
  const [first] = results;
  const sizes = new Set(results.flatMap(({ shard }) => shard?.of ?? []));
  if (sizes.size > 1)
    throw new UsageError(`These results come from different runs, of ${listOf([...sizes].map(String))} shards.`);
  const [of = 0] = sizes;
  const missing = Array.from({ length: Math.min(of, 9999) }, (_, index) => index + 1).filter(
    (index) => !results.some(({ shard }) => shard?.index === index),
  );
  const standIn = (index: number): Result[] =>
    first
      ? [
          {
            schemaVersion: 1,
            verdict: "inconclusive",
            error: { message: `No result was given for shard ${index}/${of}.`, details: [] },
            target: { ...first.target, id: `shard ${index}/${of}`, name: "", dependencies: [] },
            ...{ rules: [], found: [], untested: [], notes: [], durationMs: 0, runs: [] },
          },
        ]
      : [];
  return [...results, ...missing.flatMap(standIn)];
}

/** The results in some files that --json wrote. */
export function readSaved(files: readonly string[]): readonly Result[] {
  const results = [...new Set(files)].flatMap(readResults);
  const sharded = results.filter(({ shard }) => shard).map(titleOf);
  const twice = sharded.find((title, index) => sharded.indexOf(title) !== index);
  if (twice) throw new UsageError(`The target ${twice} is in two of these results. Give each shard once.`);
  if (results.length === 0) throw new UsageError(`${listOf(files)} holds no target.`);
  return withMissingShards(results);
}
