import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "scripts/testing/global-setup.ts",
    testTimeout: 90_000,
    // Each end-to-end test starts several servers, so files take turns and only a few tests overlap.
    fileParallelism: false,
    maxConcurrency: 3,
    isolate: false,
  },
});
