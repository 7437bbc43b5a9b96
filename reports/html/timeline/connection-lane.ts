import type { Event } from "../../../suites/model/events.ts";
import { type Exchange, nameOf } from "../../../suites/model/exchanges.ts";
import { describeEvent } from "../../event-text.ts";
import { inert } from "../../look.ts";
import type { Clock } from "./clock.ts";
import type { Ending, Glyph, Lane, Moment } from "./sheet.ts";

const GLYPHS: Readonly<Partial<Record<Event["type"], Glyph>>> = {
  released: "step",
  response: "step",
  goodbye: "goodbye",
};

function endingOf({ outcome, method, status, goodbye }: Exchange): [Ending, note: string] {
  if (outcome === "abandoned") return ["abandoned", "gskit hung up"];
  if (outcome === "refused") return ["refused", "refused"];
  // A bare connection carries no request to lose.
  if (method === "") return ["closed", "closed"];
  if (outcome === "cut") return ["cut", status === 101 && !goodbye ? "cut, no Close frame" : "cut"];
  if (status === 101) return ["complete", `closed ${goodbye?.code ?? ""}`.trim()];
  return (status ?? 0) >= 500 ? ["error", `error ${status}`] : ["complete", `complete ${status ?? ""}`.trim()];
}

export function connectionLane(exchange: Exchange, clock: Clock): Lane {
  const { events, beganAt, endedAt } = exchange;
  const name = nameOf(exchange);
  const [glyph, note] = endingOf(exchange);
  const moments = events.map((event): Moment => {
    // describeEvent searches the run that it is given, so it gets only these events.
    const text = inert(describeEvent(event, { scenario: "", events }).slice(name.length + 1));
    const [at, mark] = [clock.time(event.at), GLYPHS[event.type]];
    return mark ? [at, text, mark] : [at, text];
  });
  return {
    kind: "connection",
    label: inert(name),
    note,
    span: [clock.time(beganAt), clock.time(endedAt)],
    glyph,
    moments,
    pins: clock.pins(events, ({ at }) => Math.min(at, endedAt)),
  };
}
