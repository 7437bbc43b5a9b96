import { existsSync, writeFileSync } from "node:fs";
import validate from "../../docs/schemas/replay.json?validator";
import type { Replay } from "../../suites/model/chaos.ts";
import { UsageError } from "../../suites/model/errors.ts";
import { readJsonFile } from "../saved.ts";

const MOST_CONNECTIONS = 10_000;

export function readReplay(file: string): Replay {
  const content = readJsonFile(file, 1);
  const version = (content as { replayVersion?: unknown } | null)?.replayVersion;
  if (typeof version === "number" && version > 1)
    throw new UsageError(`${file} has replay version ${version}, from a newer gskit than this one.`);
  if (!validate(content)) {
    const [first] = validate.errors ?? [];
    throw new UsageError(
      `${file} is not a plan that \`gskit chaos\` saved: ${first?.instancePath || "it"} ${first?.message}.`,
    );
  }
  const replay = content as Replay;
  if (replay.plan.clients.reduce((sum, { count }) => sum + count, 0) > MOST_CONNECTIONS)
    throw new UsageError(`${file} has over ${MOST_CONNECTIONS} clients.`);
  return replay;
}

/** Writes to `named`, or else to a new file in the working folder. Returns the file's name. */
export function saveReplay(replay: Replay, named: string | undefined): string {
  let file = named ?? `gskit-replay-${replay.seed}.json`;
  for (let copy = 2; !named && existsSync(file); copy++) file = `gskit-replay-${replay.seed}-${copy}.json`;
  writeFileSync(file, `${JSON.stringify(replay, undefined, 2)}\n`);
  return file;
}
