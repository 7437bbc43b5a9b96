import { type Markup, markup } from "../markup.ts";
import type { BandName, Glyph } from "./sheet.ts";

// Shapes and patterns carry the meaning, and colour only repeats it. They are drawn by attributes, so that
// they survive a host that blocks style sheets.

const GLYPHS: Readonly<Record<Glyph, readonly [meaning: string, shape: Markup]>> = {
  complete: ["complete", markup`<circle r="4.5" stroke="none"/>`],
  error: ["answered with 5xx", markup`<path d="M0-5.5L5.5 4.5H-5.5z" stroke="none"/>`],
  cut: ["cut by the server", markup`<path d="M-4-4L4 4M4-4L-4 4" stroke-width="2.6" stroke-linecap="round"/>`],
  refused: ["refused", markup`<circle r="2.8" fill="none" stroke-width="1.3"/>`],
  closed: ["closed", markup`<path d="M0-6V6" stroke-width="3"/>`],
  abandoned: ["ended by gskit", markup`<path d="M0-4.5L5 0L0 4.5" fill="none" stroke-width="1.8"/>`],
  goodbye: ["told to leave", markup`<path d="M0-7L7 0L0 7L-7 0z" fill="none" stroke-width="1.5"/>`],
  step: ["progress", markup`<path d="M0-5V5" stroke-width="1.5"/>`],
  signal: ["signal", markup`<path d="M-5.5-5H5.5L0 5.5z" stroke="none"/>`],
  exit: ["exit", markup`<rect x="-5" y="-5" width="10" height="10" rx="1.5" stroke="none"/>`],
  killed: ["SIGKILL", markup`<path d="M-6-6H6V6H-6z"/><path d="M-3-3L3 3M3-3L-3 3" stroke="#fff" stroke-width="1.8"/>`],
  log: ["log line", markup`<path d="M-4-3.5H4M-4 0H4M-4 3.5H1" stroke-width="1.5"/>`],
};

const PATTERNS: Readonly<Partial<Record<BandName, Markup>>> = {
  hook: markup`<path d="M3 0V6"/>`,
  drain: markup`<path d="M-1 1L1-1M0 6L6 0M5 7L7 5"/>`,
  cleanup: markup`<circle cx="3" cy="3" r=".7"/>`,
};

/** Once in a page, for every drawing to refer to. */
export const DEFINITIONS: Markup = markup`<svg class="definitions" width="0" height="0" aria-hidden="true"><defs>
  ${Object.entries(GLYPHS).map(
    ([name, [, shape]]) => markup`<g id="glyph-${name}" fill="currentColor" stroke="currentColor">${shape}</g>`,
  )}
  ${Object.entries(PATTERNS).map(
    ([name, shape]) => markup`<pattern id="pattern-${name}" width="6" height="6" patternUnits="userSpaceOnUse"
      stroke="#fff" stroke-width="1.3">${shape}</pattern>`,
  )}
</defs></svg>`;

export function glyph(name: Glyph, percent: number): Markup {
  return markup`<use class="is-${name}" href="#glyph-${name}" x="${percent}%" y="50%"/>`;
}

/** A stretch of a track, centred on its height. */
export function bar(className: string, from: number, to: number, height: number, fill = "#999"): Markup {
  return markup`<rect class="${className}" x="${from.toFixed(2)}%" width="${Math.max(0, to - from).toFixed(2)}%" y="50%"
    height="${height}" transform="translate(0 ${-height / 2})" fill="${fill}"/>`;
}

/** A phase of the server's life. */
export function band(name: BandName, from: number, to: number, height: number): Markup {
  const pattern = name in PATTERNS && bar("pattern", from, to, height, `url(#pattern-${name})`);
  return markup`${bar(`band-${name}`, from, to, height, name === "margin" ? "#ddd" : "#777")}${pattern}`;
}

export const LEGEND: Markup = markup`<div class="legend">
  <ul aria-label="Marks">${Object.entries(GLYPHS).map(
    ([name, [meaning]]) =>
      markup`<li><svg width="16" height="16" aria-hidden="true">${glyph(name as Glyph, 50)}</svg> ${meaning}</li>`,
  )}</ul>
  <p class="keys" hidden>In a timeline: <kbd>↑</kbd> <kbd>↓</kbd> choose a lane, <kbd>→</kbd> <kbd>←</kbd> unfold and fold,
    <kbd>+</kbd> <kbd>−</kbd> or a drag zoom, <kbd>Shift</kbd> <kbd>←</kbd> <kbd>→</kbd> pan,
    <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd> choose a view.</p>
</div>`;
