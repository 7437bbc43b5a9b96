import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { root: ".", include: ["scripts/adapters/*.check.ts"], testTimeout: 300_000, maxConcurrency: 2 },
});
