import { defineConfig } from "vitest/config";
import { readStacks } from "./scripts/build/fixes.ts";

import { compileValidator } from "./scripts/build/plugins.ts";

export default defineConfig({
  // As the build does, for tests that import the runner's source.
  plugins: [
    {
      name: "fixes",
      enforce: "pre",
      load: (id) => (id.endsWith("?fixes") ? `export default ${JSON.stringify(readStacks("targets/adapters"))}` : null),
    },
    {
      name: "validator",
      enforce: "pre",
      load: (id) => (id.endsWith("?validator") ? compileValidator(id.replace(/\?.*/, "")) : null),
    },
  ],
  test: {
    include: ["{runner,suites,targets,reports}/**/*.test.ts"],
    globalSetup: "scripts/testing/global-setup.ts",
    testTimeout: 90_000,
    // Each end-to-end test starts several servers, so only four overlap.
    maxWorkers: 2,
    maxConcurrency: 2,
    isolate: false,
  },
});
