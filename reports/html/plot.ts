import type { Campaign, Slice } from "../../suites/model/chaos.ts";
import type { Result } from "../../suites/model/result.ts";
import { campaignFacts } from "../campaign.ts";
import { html } from "./html.ts";
import type { Content, Markup } from "./markup.ts";
import { formatOffset, Scale } from "./timeline/scale.ts";

const WIDTH = 1000;
const LEFT = 64;
const BARS = { top: 24, height: 150 };
const LINES = { top: 210, height: 100 };
const HEIGHT = LINES.top + LINES.height + 26;
const OUTCOMES = ["completed", "refused", "lost"] as const;

type X = (atMs: number) => number;

function label(x: number, y: number, text: string, anchor = "end"): Markup {
  return html`<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" text-anchor="${anchor}">${text}</text>`;
}

function bars({ slices, sliceMs }: Campaign, x: X): Content {
  const most = Math.max(1, ...slices.map(({ completed, refused, lost }) => completed + refused + lost));
  const columns = slices.map((slice) => {
    let top = BARS.top + BARS.height;
    const width = Math.max(1, x(slice.atMs + sliceMs) - x(slice.atMs) - 1.5);
    const parts = OUTCOMES.filter((outcome) => slice[outcome] > 0).map((outcome) => {
      // One lost request among thousands must still be seen.
      const height = Math.max(2, (slice[outcome] / most) * BARS.height);
      top -= height;
      return html`<rect class="plot-${outcome}" x="${x(slice.atMs).toFixed(1)}" y="${top.toFixed(1)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}"/>`;
    });
    const cross =
      slice.lost > 0 &&
      html`<text class="plot-cross" x="${(x(slice.atMs) + width / 2).toFixed(1)}" y="${(top - 4).toFixed(1)}" text-anchor="middle">✕</text>`;
    return html`<g><title>${formatOffset(slice.atMs)}: ${OUTCOMES.map((outcome) => `${slice[outcome]} ${outcome}`).join(", ")}</title>${parts}${cross}</g>`;
  });
  return [
    label(LEFT - 8, BARS.top + 4, String(most)),
    label(LEFT - 8, BARS.top + BARS.height, "0"),
    label(LEFT, BARS.top - 12, `Requests begun in each ${sliceMs} ms, over all runs`, "start"),
    columns,
  ];
}

function lines({ slices, sliceMs }: Campaign, x: X): Content {
  const timed = slices.filter(
    (slice): slice is Slice & Required<Pick<Slice, "latencyMs">> => slice.latencyMs !== undefined,
  );
  if (timed.length === 0) return [];
  const [low, high] = [
    Math.floor(Math.log10(Math.min(...timed.map(({ latencyMs }) => latencyMs.median)))),
    Math.floor(Math.log10(Math.max(...timed.map(({ latencyMs }) => latencyMs.p99)))) + 1,
  ];
  const y = (ms: number): number => LINES.top + LINES.height * (1 - (Math.log10(ms) - low) / (high - low));
  const decades = Array.from({ length: Math.min(10, high - low + 1) }, (_, index) =>
    Number((10 ** (low + index)).toPrecision(1)),
  );
  return [
    label(LEFT, LINES.top - 12, "Latency of quick requests", "start"),
    decades.map(
      (ms) =>
        html`${label(LEFT - 8, y(ms) + 4, `${ms} ms`)}<path class="plot-grid" d="M${LEFT} ${y(ms).toFixed(1)}H${WIDTH}"/>`,
    ),
    (["p99", "median"] as const).map(
      (key) =>
        html`<polyline class="plot-${key}" points="${timed.map(({ atMs, latencyMs }) => `${x(atMs + sliceMs / 2).toFixed(1)},${y(latencyMs[key]).toFixed(1)}`).join(" ")}"/>`,
    ),
  ];
}

function plot(chaos: Campaign): Content {
  const { slices, sliceMs } = chaos;
  if (slices.length === 0) return [];
  const scale = new Scale(
    [Math.min(-200, slices[0]?.atMs ?? 0), Math.max(200, (slices.at(-1)?.atMs ?? 0) + sliceMs)],
    WIDTH - LEFT - 20,
  );
  const x: X = (atMs) => LEFT + scale.pixel(atMs);
  const key = (name: string, shape: Markup): Markup =>
    html`<li><svg width="18" height="10" aria-hidden="true">${shape}</svg> ${name}</li>`;
  return html`<figure>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Outcomes and latency around the signal">
      <pattern id="plot-stripes" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2.4" height="4"/></pattern>
      ${bars(chaos, x)}${lines(chaos, x)}
      <path class="plot-signal" d="M${x(0).toFixed(1)} ${BARS.top - 6}V${HEIGHT - 20}"/>
      ${scale.ticks().map((at) => label(x(at), HEIGHT - 6, at === 0 ? "signal" : formatOffset(at), "middle"))}
    </svg>
    <ul>
      ${OUTCOMES.map((outcome) => key(outcome === "lost" ? "lost ✕" : outcome, html`<rect class="plot-${outcome}" width="18" height="10"/>`))}
      ${["median", "p99"].map((name) => key(name, html`<polyline class="plot-${name}" points="0,5 18,5"/>`))}
    </ul>
  </figure>`;
}

/** What a chaos campaign tried, beside a plot of what became of its requests. */
export function campaignCard(result: Result): Content {
  if (!result.chaos) return [];
  const facts = campaignFacts(result).map(([title, text]) => html`<dt>${title}</dt><dd>${text}</dd>`);
  return html`<div class="card campaign"><dl>${facts}</dl>${plot(result.chaos)}</div>`;
}
