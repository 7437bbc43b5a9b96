import { type Certificate, CLAIMS } from "../suites/model/certificate.ts";

/** Wide enough for any of the fonts below at 11 px. `textLength` takes up the slack. */
const CHARACTER_WIDTH = 6.3;
const PADDING = 8;

/** Its text is gskit's own, so nothing in it needs escaping. */
export function renderBadge({ certified, contractVersion, protocols }: Certificate): string {
  const texts = [
    `graceful shutdown v${contractVersion}`,
    certified ? protocols.map((claim) => CLAIMS[claim]).join(" · ") : "not certified",
  ];
  const [left = 0, right = 0] = texts.map(({ length }) => Math.round(length * CHARACTER_WIDTH) + 2 * PADDING);
  const text = (words: string | undefined, from: number, width: number): string =>
    `<text x="${from + PADDING}" y="14" textLength="${width - 2 * PADDING}" lengthAdjust="spacingAndGlyphs">${words}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img">
  <title>${texts.join(": ")}</title>
  <clipPath id="round"><rect width="${left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)"><rect width="${left}" height="20" fill="#3d4452"/><rect x="${left}" width="${right}" height="20" fill="${certified ? "#0d7d57" : "#cb2a3a"}"/></g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">${text(texts[0], 0, left)}${text(texts[1], left, right)}</g>
</svg>
`;
}
