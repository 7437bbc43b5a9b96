import { existsSync, writeFileSync } from "node:fs";
import { inert } from "../../reports/look.ts";
import { messageOf, RunError, UsageError } from "../../suites/model/errors.ts";
import { listOf } from "../../suites/model/words.ts";
import type { Options as TypedOptions } from "../api/options.ts";
import { discover } from "../discover.ts";
import { firstConfig } from "../first-config.ts";
import { type Source, sourcesOf, USUAL_FILES } from "../options/sources.ts";
import { requireWritable } from "../outputs.ts";
import { prepare } from "../prepared.ts";
import { watched } from "./watched.ts";

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/** With no target named, the one that this folder plainly holds. */
function guessTarget(typed: TypedOptions): TypedOptions {
  if (typed.image || typed.manifest || typed.build || typed.compose || typed.command?.length) return {};
  const compose = COMPOSE_FILES.find((file) => existsSync(file));
  if (compose)
    return { compose: [compose, compose.replace(/\.ya?ml$/, ".override$&")].filter((file) => existsSync(file)) };
  return existsSync("Dockerfile") ? { build: "." } : {};
}

export async function runInit(typed: TypedOptions): Promise<void> {
  if (typed.cluster) throw new UsageError("gskit init looks at a target on this machine. Leave out --cluster.");
  const file = typed.config ?? "gskit.yaml";
  const existing = (typed.config ? [file] : USUAL_FILES).find((each) => existsSync(each));
  if (existing)
    throw new UsageError(`There is already a ${existing}, which is left as it is. Name another file with --config.`);
  if (!/\.ya?ml$/i.test(file))
    throw new UsageError("--config needs a name that ends in .yaml, since the file has comments.");
  requireWritable("config", file);

  const [source] = await sourcesOf({ ...guessTarget(typed), ...typed, config: "none" });
  const prepared = prepare(source as Source);
  const discovery = await watched((watchers) => discover(prepared, watchers));
  const { text, variables } = firstConfig(prepared, discovery, file);
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    throw new RunError(`Could not write ${file}: ${messageOf(error)}.`);
  }
  const next = `${variables.length > 0 ? `Set ${listOf(variables)}, and run` : "Now run"}: gskit test${typed.config ? ` --config ${file}` : ""}`;
  process.stdout.write(
    ["", `Wrote ${file}:`, "", ...text.split("\n").map((line) => line && `  ${line}`), next, ""].map(inert).join("\n"),
  );
}
