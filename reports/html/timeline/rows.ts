import { shorten } from "../../../suites/model/words.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { band, bar, glyph } from "./glyphs.ts";
import { formatOffset, type Scale } from "./scale.ts";
import type { Lane, Pin } from "./sheet.ts";

export interface Row {
  readonly lane: Lane;
  readonly parent?: Lane;
  readonly isOpen: boolean;
  /** Among its siblings, from 1. Most rows are not in the page, so a screen reader cannot count them. */
  readonly position: number;
  readonly siblings: number;
}

interface Emphasis {
  /** The fragment of the rule whose evidence is shown. */
  readonly rule: string | undefined;
  /** Given to the row that the keyboard is on. */
  readonly activeId?: string | undefined;
}

const MARK_SPACING = 10;
const PIN_SPACING = 19;
const CHARACTER_WIDTH = 7;

export function rowsOf(lanes: readonly Lane[], open: ReadonlySet<Lane>): Row[] {
  return lanes.flatMap((lane, index): Row[] => {
    const children = (open.has(lane) && lane.children) || [];
    return [
      { lane, isOpen: open.has(lane), position: index + 1, siblings: lanes.length },
      ...children.map((child, at) => ({
        lane: child,
        parent: lane,
        isOpen: false,
        position: at + 1,
        siblings: children.length,
      })),
    ];
  });
}

/** How each lane ended. Marks that would cover each other are drawn once. */
function endings(lanes: readonly Lane[], scale: Scale): Markup[] {
  // The pixel of each mark, by its glyph and its stretch of the track.
  const placed = new Map<string, number>();
  return lanes.flatMap(({ glyph: name, span: [, at] }) => {
    if (!name || !scale.shows(at)) return [];
    const x = scale.pixel(at);
    const cell = Math.floor(x / MARK_SPACING);
    const isNear = (step: number): boolean =>
      Math.abs((placed.get(name + (cell + step)) ?? Infinity) - x) < MARK_SPACING;
    if ([0, -1, 1].some(isNear)) return [];
    placed.set(name + cell, x);
    return [glyph(name, scale.percent(at))];
  });
}

/** The text stands on whichever side of its mark it fits, or else has more room. */
function logLine({ label, span: [at], pins }: Lane, scale: Scale): Markup {
  const x = scale.pixel(at);
  const gap = !scale.shows(at) ? 0 : pins ? 32 : 11;
  const isLeft = x + gap + label.length * CHARACTER_WIDTH > scale.width && x > scale.width / 2;
  const room = Math.max(4, Math.floor(((isLeft ? x : scale.width - x) - gap) / CHARACTER_WIDTH));
  const cut = shorten(label, scale.shows(at) ? room : room - 2);
  const text = scale.shows(at) ? cut : isLeft ? `${cut} →` : `← ${cut}`;
  const width = text.length * CHARACTER_WIDTH;
  const left = isLeft ? -gap - width : gap;
  // The plate keeps the guides from striking the text through.
  return markup`<svg x="${scale.percent(at)}%" y="50%" overflow="visible">
      <rect class="plate" x="${left - 4}" y="-9" width="${width + 8}" height="18" rx="4" fill="none"/>
      <text class="line ${!scale.shows(at) && "away"}" x="${left}" y="4">${text}</text>
    </svg>${scale.shows(at) && glyph("log", scale.percent(at))}`;
}

function trackOf(lane: Lane, scale: Scale): Content {
  const { kind, span, children, bands = [], moments = [] } = lane;
  if (kind === "log") return logLine(lane, scale);
  if (span[1] < scale.span[0]) return markup`<text class="away" y="50%" dy="4">← earlier</text>`;
  if (span[0] > scale.span[1])
    return markup`<text class="away" x="100%" y="50%" dy="4" text-anchor="end">later →</text>`;
  const [from, to] = [scale.percent(span[0]), scale.percent(span[1])];
  const wire = `wire is-${lane.glyph}`;
  return [
    bands.map(({ name, span }) => band(name, scale.percent(span[0]), scale.percent(span[1]), 10)),
    kind === "connection" && bar(wire, from, to, 4),
    kind === "group" && bar(`${wire} many`, from, to, 12),
    moments.map(([at, , name]) => name && scale.shows(at) && glyph(name, scale.percent(at))),
    endings(children ?? [lane], scale),
  ];
}

/** A ring around each cited moment, with its number beside it. Those out of view wait at the edge. */
function drawPins(pins: readonly Pin[], scale: Scale): Markup[] {
  let lastX = -Infinity;
  return pins.map(({ at, number }) => {
    const x = scale.pixel(at);
    lastX = Math.max(x + (scale.shows(at) ? PIN_SPACING : 0), lastX + PIN_SPACING);
    const dx = Math.round(lastX - x);
    return markup`<svg class="pin" x="${scale.percent(at)}%" y="50%" overflow="visible">
      ${scale.shows(at) && markup`<circle class="ring" r="10" fill="none" stroke="#000"/>`}
      <circle cx="${dx}" r="8"/><text x="${dx}" y="4" text-anchor="middle" fill="#fff">${number}</text></svg>`;
  });
}

export function drawRow(row: Row, scale: Scale, { rule, activeId }: Emphasis): Markup {
  const { lane, parent, isOpen, position, siblings } = row;
  const { kind, label, note, children, span } = lane;
  const pins = lane.pins?.filter((pin) => pin.rule === rule) ?? [];
  const classes = ["row", `of-${kind}`, pins.length > 0 && "evidence", lane.isMinor && "minor"].filter(Boolean);
  const amount = children && `×${children.length.toLocaleString("en")}`;
  const spoken = [shorten(label, 300), amount, note, formatOffset(span[1]), pins.length > 0 && "evidence"];
  return markup`<div class="${classes.join(" ")}" role="treeitem" aria-level="${parent ? 2 : 1}" aria-posinset="${position}"
    aria-setsize="${siblings}" aria-label="${spoken.filter(Boolean).join(", ")}"
    ${children && markup`aria-expanded="${String(isOpen)}"`} ${activeId && markup`id="${activeId}" aria-selected="true"`}>
    <span class="label" title="${shorten(label, 300)}"><span>${kind === "log" ? `log ${formatOffset(span[0])}` : label}</span>
      ${amount && markup`<b>${amount}</b>`}${parent && kind !== "log" && markup`<small>#${position}</small>`}</span>
    <span class="note is-${lane.glyph ?? "mixed"}">${note}</span>
    <svg class="track" width="100%" height="28" aria-hidden="true">${trackOf(lane, scale)}${drawPins(pins, scale)}</svg>
  </div>`;
}
