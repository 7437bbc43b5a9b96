import { type Markup, markup } from "../markup.ts";
import { formatOffset } from "../timeline/scale.ts";
import type { Lane } from "../timeline/sheet.ts";

/** All that a lane has no room to say. */
export function drawInspector({ kind, label, note, span, moments = [], children }: Lane): Markup {
  const [from, to] = span.map((at) => formatOffset(at));
  if (kind === "log") return markup`<b>${note}</b> <time>${from}</time><pre>${label}</pre>`;
  if (children) return markup`<b>${label}</b> ${children.length.toLocaleString("en")} in all, from ${from} to ${to}.`;
  return markup`<b>${label}</b>
    <ol>${moments.map(([at, text]) => markup`<li><time>${formatOffset(at)}</time> ${text}</li>`)}</ol>`;
}
