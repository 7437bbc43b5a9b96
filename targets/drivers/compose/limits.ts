import { readFile, stat } from "node:fs/promises";
import { parseDocument } from "yaml";
import { UsageError } from "../../../suites/model/errors.ts";
import { refuseOvergrownYaml } from "../../../suites/model/overgrowth.ts";

const LARGEST_MIB = 4;
const MOST_ALIAS_USES = 10_000;

/** Compose has no limits of its own, and a few hundred bytes of nested aliases can take all of a machine's memory. */
export async function refuseUnreadable(file: string): Promise<void> {
  const info = await stat(file).catch(() => undefined);
  if (!info?.isFile()) throw new UsageError(`--compose finds no file ${file}.`);
  if (info.size > LARGEST_MIB * 2 ** 20)
    throw new UsageError(`--compose cannot read ${file}: it is larger than ${LARGEST_MIB} MiB.`);
  const text = await readFile(file, "utf8");
  refuseOvergrownYaml(file, text);
  if (!text.includes("*")) return;
  try {
    parseDocument(text, { logLevel: "silent", uniqueKeys: false }).toJS({ maxAliasCount: MOST_ALIAS_USES });
  } catch (error) {
    // Any other fault is for Compose to name.
    if (String(error).includes("Excessive alias"))
      throw new UsageError(`--compose cannot read ${file}: its aliases expand over ${MOST_ALIAS_USES} times.`);
  }
}
