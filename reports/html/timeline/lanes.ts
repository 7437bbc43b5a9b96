import { eventsOf } from "../../../suites/model/events.ts";
import { type Exchange, exchangesOf } from "../../../suites/model/exchanges.ts";
import type { Run } from "../../../suites/model/result.ts";
import { inert } from "../../look.ts";
import type { Citation } from "../findings.ts";
import { Clock } from "./clock.ts";
import { connectionLane } from "./connection-lane.ts";
import { flagsOf, serverLane } from "./server-lane.ts";
import type { Lane, Sheet, Span } from "./sheet.ts";

const PROBES: ReadonlyMap<string, string> = new Map([
  ["probe", "New connections"],
  ["readiness", "Readiness checks"],
  ["poll", "Balancer polls"],
]);
const WARM_UP = "Warm-up";
const MOST_ALIKE = 3;
const LOGS_BEFORE = 2;
const LOGS_AFTER = 8;
const LEAST_VIEW_MS = 5;

function spanOf(lanes: readonly Lane[]): Span {
  return [
    lanes.reduce((least, { span }) => Math.min(least, span[0]), Infinity),
    lanes.reduce((most, { span }) => Math.max(most, span[1]), -Infinity),
  ];
}

function ticks(label: string, children: readonly Lane[], note = ""): Lane[] {
  return children.length > 0 ? [{ kind: "ticks", label, note, span: spanOf(children), children }] : [];
}

/** Such as "served → refused". */
function courseOf(probes: readonly Lane[]): string {
  const words = probes
    .filter(({ glyph }) => glyph !== "abandoned")
    .map(({ glyph, note }) => (glyph === "complete" ? "served" : note.replace("error ", "")));
  return [...new Set([words[0], words.at(-1)])].join(" → ");
}

/** Lanes with one purpose and one fate. */
function folded(children: readonly Lane[]): readonly Lane[] {
  const [first] = children;
  if (!first || children.length <= MOST_ALIKE) return children;
  const label = children.every((lane) => lane.label === first.label) ? first.label : `${first.label} and others`;
  return [{ kind: "group", label, note: first.note, glyph: first.glyph, span: spanOf(children), children }];
}

/** It was over before the stop, or it only prepared a scene that was set after the signal. */
function isWarmUp({ purpose, endedAt, outcome }: Exchange, { stop }: Run): boolean {
  return (
    stop !== undefined &&
    (endedAt < stop.beganAt || (outcome === "complete" && /^usual|^witness$|-search$/.test(purpose)))
  );
}

/** Evidence is never folded, and comes first. */
function connectionLanes(run: Run, clock: Clock): Lane[] {
  const cited: Lane[] = [];
  const background = new Map<string, Lane[]>([...PROBES.values(), WARM_UP].map((label) => [label, []]));
  const alike = new Map<string, Lane[]>();
  for (const exchange of exchangesOf(run)) {
    const lane = connectionLane(exchange, clock);
    const fold = PROBES.get(exchange.purpose) ?? (isWarmUp(exchange, run) ? WARM_UP : undefined);
    if (lane.pins) cited.push(lane);
    // A cited probe keeps its tick, or the row would have a gap.
    if (fold) background.get(fold)?.push({ ...lane, pins: undefined });
    else if (!lane.pins) {
      const key = `${exchange.purpose} ${lane.note}`;
      if (!alike.get(key)?.push(lane)) alike.set(key, [lane]);
    }
  }
  return [
    ...cited,
    ...[...alike.values()].flatMap(folded),
    ...[...background].flatMap(([label, lanes]) =>
      label === WARM_UP
        ? ticks(label, lanes).map((lane) => ({ ...lane, isMinor: true }))
        : ticks(label, lanes, courseOf(lanes)),
    ),
  ];
}

/** The lines around the signal are shown, and the rest are folded. */
function logLanes(run: Run, clock: Clock): Lane[] {
  const lines = eventsOf(run, "log").map((event): Lane => {
    const at = clock.time(event.at);
    return {
      kind: "log",
      label: inert(event.text),
      note: event.stream,
      span: [at, at],
      glyph: "log",
      pins: clock.pins([event]),
    };
  });
  const before = lines.filter(({ span }) => span[0] < 0).length;
  const [from, to] = [Math.max(0, before - LOGS_BEFORE), before + LOGS_AFTER];
  const fold = (label: string, some: readonly Lane[]): readonly Lane[] => {
    if (some.length <= MOST_ALIKE) return some;
    return [
      ...ticks(
        label,
        some.filter(({ pins }) => !pins),
      ),
      ...some.filter(({ pins }) => pins),
    ];
  };
  return [
    ...fold("Earlier logs", lines.slice(0, from)),
    ...lines.slice(from, to),
    ...fold("Later logs", lines.slice(to)),
  ];
}

/** With room on both sides for the labels of the flags. */
function padded(from: number, to: number, before: number): Span {
  const length = Math.max(LEAST_VIEW_MS, to - from);
  return [from - length * before, from + length * 1.12];
}

function viewsOf({ stop }: Run, lanes: readonly Lane[], clock: Clock): Sheet["views"] {
  const [from, to] = spanOf(lanes);
  const whole = { name: "Whole run", span: padded(from, to, 0.03) };
  if (!stop) return [whole];
  const lastAt = Math.max(clock.time(stop.endedAt), ...lanes.flatMap(({ pins = [] }) => pins.map(({ at }) => at)));
  return [
    { name: "Stop", span: padded(0, lastAt, 0.2) },
    { name: "Grace period", span: padded(0, clock.time(stop.graceEndsAt), 0.2) },
    whole,
  ];
}

/** A run's timeline, with the evidence that rules cite in it. */
export function sheetOf(run: Run, citations: readonly Citation[]): Sheet {
  const clock = new Clock(run, citations);
  const lanes = [serverLane(run, clock), ...connectionLanes(run, clock), ...logLanes(run, clock)];
  return { lanes, flags: flagsOf(run, clock), views: viewsOf(run, lanes, clock), connections: exchangesOf(run).length };
}
