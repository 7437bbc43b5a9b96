import { chmod, rm } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";

const shared: BuildOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  logLevel: "warning",
};

await rm("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { gskit: "runner/cli/main.ts" },
    outdir: "dist",
    splitting: true,
    packages: "external",
  }),
  // Self-contained, so that an image needs only Node.
  build({
    ...shared,
    entryPoints: { server: "targets/reference/server.ts", faulty: "targets/reference/faults/server.ts" },
    outdir: "dist/reference",
    outExtension: { ".js": ".mjs" },
    // Bundled CommonJS packages still call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as gskitRequire } from "node:module"; const require = gskitRequire(import.meta.url);',
    },
    external: ["bufferutil", "utf-8-validate"],
  }),
]);
await chmod("dist/gskit.js", 0o755);
