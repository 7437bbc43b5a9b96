import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Writes the declarations that some entry points need, and no others, to dist/types. */
export function buildTypes(entries: readonly string[]): void {
  const all = mkdtempSync(join(tmpdir(), "gskit-"));
  try {
    const flags = [
      "--noEmit",
      "false",
      "--declaration",
      "--emitDeclarationOnly",
      "--noCheck",
      "--rootDir",
      ".",
      "--outDir",
      all,
    ];
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
    const wanted = new Set(entries);
    for (const source of wanted) {
      const name = source.replace(/\.ts$/, ".d.ts");
      const text = readFileSync(join(all, name), "utf8");
      for (const [, path = ""] of text.matchAll(/"(\.[^"]*\.ts)"/g)) wanted.add(join(dirname(source), path));
      mkdirSync(dirname(join("dist/types", name)), { recursive: true });
      writeFileSync(join("dist/types", name), text.replace(/"(\.[^"]*)\.ts"/g, '"$1.js"'));
    }
  } finally {
    rmSync(all, { recursive: true });
  }
}
