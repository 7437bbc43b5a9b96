import { inert } from "../../reports/look.ts";
import { UsageError } from "../../suites/model/errors.ts";
import type { Result } from "../../suites/model/result.ts";
import type { Options } from "../api/options.ts";
import { type Adapter, claimsOf, readAdapters, soundClaims } from "../certify/adapter.ts";
import { certify } from "../certify/certify.ts";
import { reserveFiles, writeCertificate } from "../certify/files.ts";
import { checkOutputs, clearOutputs } from "../outputs.ts";
import { publish, showSummary } from "./publish.ts";
import { watched } from "./watched.ts";

export interface CertifyOptions extends Options {
  readonly protocols?: string;
  readonly framework?: string;
  readonly frameworkVersion?: string;
  readonly variant?: string;
  readonly out: string;
}

function adapterFromFlags({
  image,
  build,
  dockerfile,
  env,
  command,
  protocols,
  framework,
  frameworkVersion,
}: CertifyOptions): Adapter {
  try {
    const claims = protocols === undefined ? undefined : soundClaims(claimsOf(protocols));
    return {
      framework: framework ?? image ?? "adapter",
      version: frameworkVersion,
      variant: undefined,
      claims,
      notes: {},
      launch: { image, build, dockerfile, env, command },
    };
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`--protocols ${error.message}`) : error;
  }
}

function adaptersOf(folders: readonly string[], options: CertifyOptions): Adapter[] {
  const { image, build, dockerfile, env, command, protocols, framework, frameworkVersion, variant } = options;
  if (folders.length === 0) {
    if (!image && !build)
      throw new UsageError("Name what to certify: gskit certify ./my-adapter, or gskit certify --image my-adapter");
    return [adapterFromFlags(options)];
  }
  if (image ?? build ?? dockerfile ?? env ?? protocols ?? framework ?? frameworkVersion ?? command?.[0])
    throw new UsageError(
      "An adapter's manifest says what it is and how it starts, so flags cannot. Give a folder, or --image.",
    );
  const chosen = folders
    .flatMap(readAdapters)
    .filter((adapter) => variant === undefined || adapter.variant === variant);
  if (chosen.length === 0) throw new UsageError(`--variant names "${variant}", which none of these adapters has.`);
  return chosen;
}

export async function runCertify(folders: readonly string[], options: CertifyOptions): Promise<number> {
  const adapters = adaptersOf(folders, options);
  const stems = reserveFiles(adapters, options.out);
  checkOutputs(
    options,
    stems.map((stem) => `${stem}.json`),
  );
  const { jobs, reach, readyTimeout, buildArg } = options;
  return watched(async ({ signal, onProgress }, clearProgress) => {
    clearOutputs(options);
    const results: Result[] = [];
    for (const [index, adapter] of adapters.entries()) {
      const name = [adapter.framework, adapter.variant].filter(Boolean).join(", ");
      onProgress({ type: "activity", key: "certify", text: `Certifying ${name} (${index + 1} of ${adapters.length})` });
      // Dozens of starts for each would bury the line above.
      const result = await certify(adapter, { jobs, reach, readyTimeout, buildArg }, { signal, onProgress: () => {} });
      results.push(result);
      if (result.certificate) writeCertificate(stems[index] ?? "", result.certificate);
      clearProgress();
      if (adapters.length === 1 || result.error) showSummary(result, options);
    }
    process.stderr.write(`gskit: The certificates and badges are in ${inert(options.out)}.\n`);
    return publish(results, options);
  });
}
