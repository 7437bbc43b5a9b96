import { merge } from "../suites/model/merged.ts";
import type { Result } from "../suites/model/result.ts";

export function renderJson(results: readonly Result[]): string {
  return `${JSON.stringify(merge(results), undefined, 2)}\n`;
}
