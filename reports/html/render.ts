import type { Result } from "../../suites/model/result.ts";

export function renderHtml(results: readonly Result[]): string {
  return `<!doctype html><title>gskit</title>${results.length}`;
}
