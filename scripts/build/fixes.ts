import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { parse } from "yaml";
import type { Stack } from "../../runner/stacks.ts";

const REGION = /^[ \t]*(?:\/\/|#) gskit: (?!end$)(.+)\n([\s\S]*?)^[ \t]*(?:\/\/|#) gskit: end$/gm;
/** Dependencies that are installed or built there hold no adapter. */
const DEEPEST = 2;

function manifestsIn(folder: string, depth = 0): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory())
      return depth < DEEPEST && entry.name !== "node_modules" ? manifestsIn(path, depth + 1) : [];
    return entry.name === "adapter.yaml" ? [path] : [];
  });
}

function unindented(code: string): string {
  const indent = Math.min(...(code.match(/^[ \t]*(?=\S)/gm) ?? []).map(({ length }) => length));
  return code
    .replace(new RegExp(`^[ \\t]{${indent}}`, "gm"), "")
    .replaceAll("\t", "  ")
    .trimEnd();
}

/** The marked lines of each hardened adapter, by rule. */
export function readStacks(folder: string): Stack[] {
  return manifestsIn(folder)
    .sort()
    .map((manifest) => {
      const {
        framework,
        version,
        recognise = [],
        fixes = [],
      } = parse(readFileSync(manifest, "utf8"), { schema: "failsafe" });
      const regions = (fixes as string[]).flatMap((name) => {
        const file = posix.join(dirname(manifest), name);
        return [...readFileSync(file, "utf8").matchAll(REGION)].map(([, ids = "", code = ""]) => ({
          rules: ids.trim().split(/\s+/),
          file,
          code: unindented(code),
        }));
      });
      return { framework: `${framework} ${version}`, recognise, regions };
    });
}
