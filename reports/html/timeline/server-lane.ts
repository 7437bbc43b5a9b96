import { type Event, eventsOf, firstEvent } from "../../../suites/model/events.ts";
import type { Run } from "../../../suites/model/result.ts";
import { budgetOf } from "../../budget.ts";
import { describeEvent } from "../../event-text.ts";
import { inert } from "../../look.ts";
import type { Clock } from "./clock.ts";
import type { BandName, Flag, Glyph, Lane, Moment } from "./sheet.ts";

const GLYPHS: Readonly<Partial<Record<Event["type"], Glyph>>> = {
  signal: "signal",
  "hook-ended": "signal",
  "grace-expired": "killed",
  paused: "step",
  resumed: "step",
  frozen: "step",
  milestone: "step",
};

function endingOf(run: Run): string {
  const exit = firstEvent(run, "exit");
  return run.stop?.ending === "killed" ? "SIGKILL" : exit && run.stop?.ending !== "unseen" ? `exit ${exit.status}` : "";
}

function bandsOf(run: Run, clock: Clock): NonNullable<Lane["bands"]> {
  const startedAt = run.events[0]?.at ?? 0;
  const readyAt = firstEvent(run, "ready")?.at ?? startedAt;
  let at = run.stop?.beganAt ?? run.events.at(-1)?.at ?? 0;
  const bands: [BandName, number, number][] = [
    ["boot", startedAt, readyAt],
    ["serving", readyAt, at],
  ];
  for (const { name, ms } of budgetOf(run)) {
    if (name !== "margin") bands.push([name, at, at + ms]);
    at += ms;
  }
  return bands.map(([name, from, to]) => ({ name, span: [clock.time(from), clock.time(to)] }));
}

/** The target's own life: its phases, and what was done to it. */
export function serverLane(run: Run, clock: Clock): Lane {
  const { stop } = run;
  const events = run.events.filter((event) => !("exchange" in event) && event.type !== "log");
  const moments = events.map((event): Moment => {
    const [at, text, glyph] = [clock.time(event.at), inert(describeEvent(event, run)), GLYPHS[event.type]];
    return glyph ? [at, text, glyph] : [at, text];
  });
  if (stop?.listenerClosedAt !== undefined) moments.push([clock.time(stop.listenerClosedAt), "the listener closes"]);
  const endedAt = stop?.endedAt ?? run.events.at(-1)?.at ?? 0;
  const hasExited = endingOf(run).startsWith("exit");
  return {
    kind: "server",
    label: "Server",
    note: endingOf(run) || "removed by gskit",
    span: [clock.time(run.events[0]?.at ?? 0), clock.time(endedAt)],
    glyph: hasExited ? "exit" : stop?.ending === "killed" ? "killed" : "abandoned",
    moments: moments.sort(([a], [b]) => a - b),
    bands: bandsOf(run, clock),
    // An engine reports an exit late, so its pin goes where the exit is drawn.
    pins: clock.pins(events, (event) => (event.type === "exit" && hasExited ? endedAt : event.at)),
  };
}

export function flagsOf(run: Run, clock: Clock): Flag[] {
  const { stop } = run;
  if (!stop) return [];
  const flag = (kind: Flag["kind"], at: number | undefined, text: string): Flag[] =>
    at === undefined ? [] : [{ kind, at: clock.time(at), text: inert(text) }];
  const [first, ...others] = eventsOf(run, "signal");
  return [
    ...flag("signal", stop.hookEndedAt === undefined ? undefined : stop.beganAt, "hook"),
    ...flag("signal", stop.hookEndedAt ?? stop.beganAt, first?.signal ?? "signal"),
    ...others.flatMap(({ at, signal }) => flag("signal", at, signal)),
    ...flag("listener", stop.listenerClosedAt, "listener closed"),
    ...flag("exit", stop.ending === "exit" ? stop.endedAt : undefined, endingOf(run) || "exit"),
    ...(stop.ending === "killed"
      ? flag("killed", stop.graceEndsAt, "grace ends: SIGKILL")
      : flag("grace", stop.graceEndsAt, "grace ends")),
  ];
}
