import validate from "../docs/schemas/result.json?validator";
import { UsageError } from "../suites/model/errors.ts";
import { type ResultFile, titleOf, unmerge } from "../suites/model/merged.ts";
import { refuseOvergrownJson } from "../suites/model/overgrowth.ts";
import type { Result } from "../suites/model/result.ts";
import { listOf } from "../suites/model/words.ts";
import { readText, STANDARD_INPUT } from "./options/files.ts";
import { overallVerdict } from "./policy.ts";

const LARGEST_MIB = 256;

export function readJsonFile(file: string, mostMib: number): unknown {
  const text = readText(file === "-" ? STANDARD_INPUT : file, mostMib);
  refuseOvergrownJson(file, text);
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${file} is ${text.trim() ? "not valid JSON, or is cut short" : "empty"}.`);
  }
}

function readResults(file: string): Result[] {
  const content = readJsonFile(file, LARGEST_MIB);
  const version = (content as { schemaVersion?: unknown } | null)?.schemaVersion;
  if (typeof version === "number" && version > 1)
    throw new UsageError(`${file} has schema version ${version}, from a newer gskit than this one.`);
  if (validate(content)) return unmerge(content as ResultFile);
  // Of the ways in which it fails each alternative, the deepest is the likeliest to be the real one.
  const [deepest] = (validate.errors ?? []).toSorted((a, b) => b.instancePath.length - a.instancePath.length);
  throw new UsageError(
    `${file} is not a result that --json wrote: ${deepest?.instancePath || "it"} ${deepest?.message}.`,
  );
}

/** A shard that never reported may be the one that failed, so its absence must not read as a pass. */
function withMissingShards(results: readonly Result[]): readonly Result[] {
  const sharded = results.filter(({ shard }) => shard);
  const [first] = sharded;
  if (!first?.shard) return results;
  const { of, targets } = first.shard;
  if (sharded.some(({ shard }) => shard?.of !== of || String(shard.targets) !== String(targets)))
    throw new UsageError(
      "These shards come from different runs: they disagree on the targets, or on how many shards there are.",
    );
  const titles = sharded.map(titleOf);
  const twice = titles.find((title, index) => titles.indexOf(title) !== index);
  if (twice) throw new UsageError(`The target ${twice} is in two of these results. Give each shard once.`);
  const standIn = (id: string, position: number): Result => ({
    schemaVersion: 1,
    verdict: "inconclusive",
    missing: true,
    error: { message: `No result was given for shard ${(position % of) + 1}/${of}.`, details: [] },
    target: { ...first.target, id, name: id, dependencies: [] },
    ...{ rules: [], found: [], untested: [], notes: [], durationMs: 0, runs: [] },
  });
  return [...results, ...targets.map(standIn).filter(({ target }) => !titles.includes(target.name))];
}

/** The results in some files that --json wrote. */
export function readSaved(files: readonly string[]): readonly Result[] {
  const results = [...new Set(files)].flatMap(readResults).filter(({ missing }) => !missing);
  const untrue = results.find(
    ({ verdict, rules, strict = false, stale = [] }) =>
      verdict === "pass" && (stale.length > 0 || overallVerdict(rules, strict) !== "pass"),
  );
  if (untrue) throw new UsageError(`The result for ${titleOf(untrue)} says that it passed, and its rules do not.`);
  if (results.length === 0) throw new UsageError(`${listOf(files)} holds no target.`);
  return withMissingShards(results);
}
