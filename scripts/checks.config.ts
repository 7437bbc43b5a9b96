// For the tests that need more than `npm test` sets up. The `run` script beside each provides it.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { root: ".", include: ["scripts/*/*.check.ts"], testTimeout: 300_000, maxConcurrency: 2 },
});
