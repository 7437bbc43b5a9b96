import { isatty } from "node:tty";
import { UsageError } from "../../suites/model/errors.ts";
import type { Values } from "../../suites/model/step.ts";
import type { RunContext } from "../../suites/model/surroundings.ts";
import { adapt } from "../../targets/drivers/kubernetes/adapt.ts";
import { readWorkload, type Workload } from "../../targets/drivers/kubernetes/manifest.ts";
import { readText, STANDARD_INPUT } from "../options/files.ts";
import type { Options } from "../options/table.ts";
import { launchOf } from "./launch.ts";

const LARGEST_MIB = 8;
/** Standard input can be read only once, however many targets name it. */
let standardInput: string | undefined;

function textOf(file: string): string {
  if (file !== "-") return readText(file, LARGEST_MIB);
  if (isatty(0)) throw new UsageError("--manifest - reads standard input, and nothing is piped to it.");
  standardInput ??= readText(STANDARD_INPUT, LARGEST_MIB);
  return standardInput;
}

/** Only part of a manifest is checked, so another wrong shape shows as a type error in reading it. */
export function reading<T>(file: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new UsageError(
      `${file === "-" ? "The manifest" : file} is not shaped as Kubernetes wants: ${error.message}. \`kubectl apply --dry-run=server\` says where.`,
    );
  }
}

/** The workload of --manifest, with the other flags applied. */
export function workloadFor(options: Options, context: RunContext, values: Values = {}): Workload {
  const { manifest = "", image, grace: graceMs, allowExternal, cluster } = options;
  const { env, command: args } = launchOf(options, values);
  return reading(manifest, () => {
    const written = readWorkload(textOf(manifest), manifest === "-" ? STANDARD_INPUT : manifest, options);
    return adapt(written, { image, env, args, graceMs, allowExternal }, cluster !== undefined, context);
  });
}
