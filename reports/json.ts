import { merge } from "../suites/model/merged.ts";
import type { Result } from "../suites/model/result.ts";

/** JSON allows these as they are, but a terminal or a CI runner that is shown the file would act on them. */
const ACTIVE = /[\u007f-\u009f\p{Bidi_Control}\u2028\u2029]|#(?=#(vso|teamcity)?\[)/gu;

export function renderJson(results: readonly Result[]): string {
  const text = JSON.stringify(merge(results), undefined, 2);
  return `${text.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
}
