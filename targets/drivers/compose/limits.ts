import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { parseAllDocuments } from "yaml";
import { UsageError } from "../../../suites/model/errors.ts";
import { contentOf, refuseOvergrownYaml } from "../../../suites/model/overgrowth.ts";

const LARGEST_MIB = 4;

/** As it is written, so any part may have another shape. */
interface Written {
  readonly include?: unknown;
  readonly services?: Readonly<Record<string, { readonly extends?: { readonly file?: unknown } } | null>>;
}

function filesNamedIn(written: Written | null): string[] {
  const included = [written?.include].flat().flatMap((entry) => (entry as { path?: unknown } | null)?.path ?? entry);
  const extended = Object.values(written?.services ?? {}).map((service) => service?.extends?.file);
  return [...included, ...extended].filter((name) => typeof name === "string");
}

/** Any other fault, and any file that is not there, is for Compose to name. */
async function refuseOvergrown(file: string, seen: Set<string>): Promise<boolean> {
  const info = await stat(file).catch(() => undefined);
  if (!info?.isFile() || seen.has(resolve(file))) return false;
  seen.add(resolve(file));
  if (info.size > LARGEST_MIB * 2 ** 20)
    throw new UsageError(`--compose cannot read ${file}: it is larger than ${LARGEST_MIB} MiB.`);
  const text = await readFile(file, "utf8");
  refuseOvergrownYaml(file, text);
  for (const document of parseAllDocuments(text, {
    logLevel: "silent",
    uniqueKeys: false,
    merge: true,
    prettyErrors: false,
  }))
    for (const name of filesNamedIn(contentOf(file, document) as Written | null))
      await refuseOvergrown(resolve(dirname(file), name), seen);
  return true;
}

/** Compose has no limits of its own, and a few hundred bytes of nested aliases can take all of a machine's memory. */
export async function refuseUnreadable(file: string): Promise<void> {
  if (!(await refuseOvergrown(file, new Set()))) throw new UsageError(`--compose finds no file ${file}.`);
}
