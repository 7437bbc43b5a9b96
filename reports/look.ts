import { stripVTControlCharacters } from "node:util";

export interface Look {
  readonly colour: boolean;
  /** Infinite in a pipe, where whole lines are easier to search. */
  readonly width: number;
}

export const PLAIN: Look = { colour: false, width: Infinity };

/** Text from a user or a target, unable to move the cursor, reorder a line or start a new one. */
export function inert(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, " ")
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/^(\s*)::|##(?=(vso|teamcity)?\[)/g, (command) => `${command.slice(0, -1)} ${command.at(-1)}`);
}
