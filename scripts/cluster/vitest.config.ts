import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { root: ".", include: ["scripts/cluster/*.check.ts"], testTimeout: 300_000, maxConcurrency: 2 },
});
