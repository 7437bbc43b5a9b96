import { readFile } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { build, type OnLoadResult, type Plugin } from "esbuild";
import { readStacks } from "./fixes.ts";

function suffixPlugin(name: string, load: (path: string) => Promise<OnLoadResult>): Plugin {
  return {
    name,
    setup(builder): void {
      builder.onResolve({ filter: new RegExp(`\\?${name}$`) }, ({ path, resolveDir }) => ({
        // Relative, since it is written into the output as a comment.
        path: relative(".", resolve(resolveDir, path.replace(/\?.*/, ""))),
        namespace: name,
      }));
      builder.onLoad({ filter: /./, namespace: name }, ({ path }) => load(path));
    },
  };
}

/** Compiled here, so that users need no validator and wait for none. */
export async function compileValidator(path: string): Promise<string> {
  const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true });
  return standalone.default(ajv, ajv.compile(JSON.parse(await readFile(path, "utf8"))));
}

export const plugins: Plugin[] = [
  suffixPlugin("fixes", async (path) => ({ contents: JSON.stringify(readStacks(dirname(path))), loader: "json" })),
  suffixPlugin("bundle", async (path) => {
    const { outputFiles } = await build({
      entryPoints: [path],
      bundle: true,
      minify: true,
      write: false,
      target: "es2022",
    });
    return { contents: outputFiles[0]?.text ?? "", loader: "text" };
  }),
  suffixPlugin("validator", async (path) => ({ contents: await compileValidator(path) })),
];
