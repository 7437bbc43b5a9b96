import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import type { Colors } from "picocolors/types.js";
import wrapAnsi from "wrap-ansi";
import { inert, type Look } from "./look.ts";

const NARROWEST_TEXT = 30;

export function paletteOf({ colour }: Look): Colors {
  return picocolors.createColors(colour);
}

/** A label, and beside it plain text that wraps under itself. */
export function labelled(
  label: string,
  text: string,
  { width }: Look,
  paint: (text: string) => string = String,
): string {
  const indent = stripVTControlCharacters(label).length;
  const lines =
    width === Infinity ? [inert(text)] : wrapAnsi(inert(text), Math.max(NARROWEST_TEXT, width - indent)).split("\n");
  return label + lines.map(paint).join(`\n${" ".repeat(indent)}`);
}
