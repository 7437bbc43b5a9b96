import { type Markup, markup } from "../markup.ts";
import { formatOffset, type Scale } from "./scale.ts";
import type { Flag, Sheet } from "./sheet.ts";

const TIER_HEIGHT = 16;
const TICKS_HEIGHT = 22;
const CHARACTER_WIDTH = 6.8;
const GAP = 5;

interface Label {
  readonly flag: Flag;
  readonly tier: number;
  readonly isLeft: boolean;
  readonly from: number;
  readonly to: number;
}

/** Each label goes on the lowest tier, and on the side of its line, where it meets no other. */
function labelsOf(flags: readonly Flag[], scale: Scale): Label[] {
  const labels: Label[] = [];
  for (const flag of flags) {
    const x = scale.pixel(flag.at);
    const width = flag.text.length * CHARACTER_WIDTH + GAP;
    const sides = (flag.kind === "signal" ? [true, false] : [false, true])
      .map((isLeft) => ({ isLeft, from: isLeft ? x - width : x, to: isLeft ? x : x + width }))
      .filter(({ from, to }) => from >= -GAP && to <= scale.width + GAP);
    const places = flags.flatMap((_, tier) => sides.map((side): Label => ({ flag, tier, ...side })));
    const free = places.find(({ tier, from, to }) =>
      labels.every((other) => other.tier !== tier || other.to <= from || other.from >= to),
    );
    if (free) labels.push(free);
  }
  return labels;
}

function line(className: string, percent: number, top = 0): Markup {
  return markup`<line class="${className}" x1="${percent}%" x2="${percent}%" y1="${top}" y2="100%" stroke="#888"/>`;
}

/** The ticks, the names of the flags, and where the grace period ends if that is out of view. */
export function drawAxis({ flags }: Sheet, scale: Scale): Markup {
  const labels = labelsOf(
    flags.filter(({ at }) => scale.shows(at)),
    scale,
  );
  const tiers = Math.max(0, ...labels.map(({ tier }) => tier)) + 1;
  const height = TICKS_HEIGHT + tiers * TIER_HEIGHT + GAP;
  const top = ({ tier }: Label): number => height - (tier + 1) * TIER_HEIGHT;
  const beyond = flags.find(({ kind, at }) => (kind === "grace" || kind === "killed") && at > scale.span[1]);
  return markup`<span class="label"></span>
    <svg class="track" width="100%" height="${height}">
      ${scale.ticks().map((at) => markup`<text class="tick" x="${scale.percent(at)}%" y="16" text-anchor="middle">${formatOffset(at, true)}</text>`)}
      ${labels.map((label) => line(`flag-${label.flag.kind}`, scale.percent(label.flag.at), top(label)))}
      ${labels.map(
        (
          label,
        ) => markup`<text class="flag-${label.flag.kind}" x="${scale.percent(label.flag.at)}%" y="${top(label) + 11}"
          dx="${label.isLeft ? -GAP : GAP}" text-anchor="${label.isLeft ? "end" : "start"}">${label.flag.text}</text>`,
      )}
    </svg>
    <span class="note">${beyond && `grace ends ${formatOffset(beyond.at)} →`}</span>`;
}

/** What lies behind the lanes. It has no size until a style sheet puts it there. */
export function drawGuides({ flags }: Sheet, scale: Scale): Markup {
  const end = flags.find(({ kind }) => kind === "exit" || kind === "killed" || kind === "grace");
  const [from, to] = [scale.percent(0), scale.percent(end?.at ?? 0)];
  return markup`<div class="guides" aria-hidden="true"><svg class="track" width="0" height="0">
    <rect class="stopping" x="${from}%" width="${Math.max(0, to - from).toFixed(2)}%" height="100%"/>
    ${scale.ticks().map((at) => line("grid", scale.percent(at)))}
    ${flags.filter(({ at }) => scale.shows(at)).map(({ kind, at }) => line(`flag-${kind}`, scale.percent(at)))}
  </svg></div>`;
}
