import { firstEvent } from "../suites/model/events.ts";
import { type Exchange, exchangesOf, nameOf } from "../suites/model/exchanges.ts";
import type { Result, RuleResult, Run, StopMarks } from "../suites/model/result.ts";
import { formatDuration, shorten } from "../suites/model/words.ts";
import { inert } from "./look.ts";

const LABEL_WIDTH = 17;
const COLUMNS = 36;
/** Where the signal stands. What came before it is only hinted at. */
const SIGNAL_COLUMN = 4;
const MOST_LANES = 3;
const ENDINGS = { complete: "●", cut: "✕", refused: "✕", abandoned: "…" };

type Scale = (at: number) => number;

function lane(label: string, draw: (cells: string[]) => void, note: string): string {
  const cells = Array.from({ length: COLUMNS }, (_, column): string => (column === SIGNAL_COLUMN ? "│" : " "));
  draw(cells);
  return `${shorten(inert(label), LABEL_WIDTH - 1).padEnd(LABEL_WIDTH)}${cells.join("").trimEnd()} ${note}`.trimEnd();
}

function serverLane(run: Run, stop: StopMarks, scale: Scale): string {
  const note = { exit: `exit ${firstEvent(run, "exit")?.status}`, killed: "SIGKILL", unseen: "" }[stop.ending];
  const draw = (cells: string[]): void => {
    cells.fill("─", 0, scale(stop.endedAt)).fill("━", 0, scale(stop.listenerClosedAt ?? stop.endedAt));
    cells[SIGNAL_COLUMN] = "┿";
    cells[scale(stop.endedAt)] = stop.ending === "unseen" ? "…" : "■";
  };
  return lane("server", draw, note);
}

function exchangeLane(exchange: Exchange, scale: Scale): string {
  const { beganAt, endedAt, outcome, status, goodbye } = exchange;
  const draw = (cells: string[]): void => {
    for (let column = scale(beganAt); column < scale(endedAt); column++)
      cells[column] = column === SIGNAL_COLUMN ? "┼" : "─";
    cells[scale(endedAt)] = ENDINGS[outcome];
  };
  return lane(
    nameOf(exchange),
    draw,
    outcome === "complete" ? String(goodbye?.code ?? status ?? "") : outcome === "abandoned" ? "" : outcome,
  );
}

function probeLane(probes: readonly Exchange[], stop: StopMarks, scale: Scale): string {
  const isServed = ({ beganAt, status }: Exchange): boolean =>
    status !== undefined && beganAt < (stop.listenerClosedAt ?? Infinity);
  const draw = (cells: string[]): void => {
    for (const probe of probes) cells[scale(probe.beganAt)] = isServed(probe) ? "●" : "·";
  };
  const last = probes.at(-1);
  return lane("new connections", draw, last && isServed(last) ? "served" : "not served");
}

/** The start that holds a rule's evidence, in a few lines. */
export function chartOf({ evidence = [] }: RuleResult, { runs }: Pick<Result, "runs">): string[] {
  const index = evidence.at(-1)?.run ?? -1;
  const run = runs[index];
  const stop = run?.stop;
  if (!run || !stop) return [];
  const spanMs = Math.max(1, stop.endedAt - stop.beganAt);
  const scale: Scale = (at) => {
    const column = SIGNAL_COLUMN + ((at - stop.beganAt) / spanMs) * (COLUMNS - 1 - SIGNAL_COLUMN);
    // What began before the signal, or ended after it, must be seen to.
    return Math.max(0, Math.min(COLUMNS - 1, at < stop.beganAt ? Math.floor(column) : Math.ceil(column)));
  };
  const cited = new Set(evidence.flatMap((ref) => (ref.run === index ? [run.events[ref.event]] : [])));
  const exchanges = exchangesOf(run).filter(({ events }) => events.some((event) => cited.has(event)));
  const probes = exchangesOf(run, "probe").filter(
    ({ beganAt, outcome }) => beganAt < stop.endedAt && outcome !== "abandoned",
  );
  const signal = stop.hookEndedAt === undefined ? inert(firstEvent(run, "signal")?.signal ?? "") : "hook";
  return [
    `${" ".repeat(LABEL_WIDTH + SIGNAL_COLUMN)}${signal}${`+${formatDuration(spanMs)}`.padStart(COLUMNS - SIGNAL_COLUMN - signal.length)}`,
    serverLane(run, stop, scale),
    ...exchanges.slice(0, MOST_LANES).map((exchange) => exchangeLane(exchange, scale)),
    ...(probes.length > 0 ? [probeLane(probes, stop, scale)] : []),
  ];
}
