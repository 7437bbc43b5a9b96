import { rm, writeFile } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";
import { plugins } from "./build/plugins.ts";
import { buildTypes } from "./build/types.ts";

// Both a shell script and a module. Without the `--`, Node takes gskit's --env-file for its own and obeys
// the NODE_OPTIONS in it. A shebang cannot pass the `--`, since Alpine's env has no -S.
const LAUNCHER = `#!/usr/bin/env sh
":" //; exec node -- "$0" "$@"
import "./cli.js";
`;

const API = { index: "runner/api/index.ts", vitest: "runner/api/vitest.ts" };

const shared: BuildOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  logLevel: "warning",
};

/** So that an image needs only Node. */
const selfContained: BuildOptions = {
  ...shared,
  outExtension: { ".js": ".mjs" },
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as gskitRequire } from "node:module"; const require = gskitRequire(import.meta.url);',
  },
  external: ["bufferutil", "utf-8-validate", "pg-native"],
};

/** Into the example's own folder, which is its build context. */
async function bundleExample(name: string, entries: readonly string[]): Promise<void> {
  const folder = `targets/examples/${name}`;
  await build({
    ...selfContained,
    entryPoints: entries.map((entry) => `${folder}/${entry}`),
    outdir: `${folder}/bundle`,
  });
}

await rm("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: "runner/cli/main.ts", reaper: "targets/drivers/reaper.ts", ...API },
    plugins,
    outdir: "dist",
    splitting: true,
    packages: "external",
  }),
  build({
    ...selfContained,
    entryPoints: { server: "targets/reference/server.ts", faulty: "targets/reference/faults/server.ts" },
    outdir: "dist/reference",
  }),
  build({
    ...selfContained,
    entryPoints: ["targets/reference/server.ts"],
    outdir: "targets/adapters/node/http/bundle",
  }),
  bundleExample("orders", ["main.ts", "migrate.ts"]),
  bundleExample("mailer", ["main.ts"]),
]);
await writeFile("dist/gskit.js", LAUNCHER, { mode: 0o755 });

buildTypes(Object.values(API));
