import type { Event } from "../../../suites/model/events.ts";
import type { Run } from "../../../suites/model/result.ts";
import type { Citation } from "../findings.ts";
import type { Pin } from "./sheet.ts";

/** The moment that a timeline calls 0. */
export function originOf({ stop, events }: Run): number {
  return stop?.beganAt ?? events[0]?.at ?? 0;
}

/** Moves a run's moments, and the evidence among them, to the time of its timeline. */
export class Clock {
  readonly #origin: number;
  readonly #citations: readonly Citation[];

  constructor(run: Run, citations: readonly Citation[]) {
    this.#origin = originOf(run);
    this.#citations = citations;
  }

  time(at: number): number {
    return Math.round((at - this.#origin) * 100) / 100;
  }

  /** Nothing, if none of these events is cited. */
  pins(events: readonly Event[], drawnAt = (event: Event): number => event.at): Pin[] | undefined {
    const pins = this.#citations
      .filter(({ event }) => events.includes(event))
      .map(({ rule, number, event }) => ({ rule, number, at: this.time(drawnAt(event)) }));
    return pins.length > 0 ? pins.sort((a, b) => a.at - b.at) : undefined;
  }
}
