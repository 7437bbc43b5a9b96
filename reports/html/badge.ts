import type { Status } from "../../suites/model/result.ts";
import { html } from "./html.ts";
import type { Markup } from "./markup.ts";

const DISC = "M8 .5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 1 0 0-15";

/** Each status has an outline and a sign of its own, so that none depends on colour. */
const ICONS: Readonly<Record<Status, readonly [outline: string, sign: string]>> = {
  pass: [DISC, "M4.8 8.2l2.2 2.2l4.2-4.6"],
  fail: ["M4.8 .5h6.4l4.3 4.3v6.4l-4.3 4.3h-6.4l-4.3-4.3v-6.4z", "M5.4 5.4l5.2 5.2m0-5.2l-5.2 5.2"],
  warn: ["M7 1h2l7 12.5l-1 1.5h-14l-1-1.5z", "M8 5.5v3.7m0 2.9v.1"],
  inconclusive: ["M1 1h14v14h-14z", "M6 6a2 2 0 1 1 3 1.7q-1 .5-1 1.5m0 2.7v.1"],
  skip: [DISC, "M5 8h6"],
};

export function icon(status: Status): Markup {
  const [outline, sign] = ICONS[status];
  return html`<svg class="icon ${status}" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true"><path
    d="${outline}"/><path d="${sign}" fill="none" stroke="#fff" stroke-width="1.7" stroke-linecap="round"/></svg>`;
}

export function badge(status: Status, word: string = status): Markup {
  return html`<span class="badge ${status}">${icon(status)} ${word}</span>`;
}
