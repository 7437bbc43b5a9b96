import type { Result } from "../suites/model/result.ts";

export function renderJson(result: Result): string {
  return `${JSON.stringify(result, undefined, 2)}\n`;
}
