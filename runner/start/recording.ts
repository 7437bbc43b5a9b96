import { type Event, type EventOf, eventsOf, type Observation, type Recorder } from "../../suites/model/events.ts";
import { matcher } from "../../suites/model/step.ts";
import { shorten } from "../../suites/model/words.ts";
import type { Redact } from "../options/secrets.ts";

const MOST_LOG_LINES = 1000;
const LONGEST_TEXT = 1000;
const MOST_MARKS = 50;

/** Stamps and keeps what happens in one start. Secrets are masked here, so nothing later can leak one. */
export class Recording {
  readonly #origin: number;
  readonly #redact: Redact;
  readonly #events: Event[] = [];
  #logs: EventOf<"log">[] = [];
  #sealed = false;
  #isSignalled = false;
  readonly #listeners: ((text: string, stream: string) => void)[] = [];
  readonly #aliases = new Map<string, string>();

  constructor(origin: number, redact: Redact) {
    this.#origin = origin;
    this.#redact = redact;
  }

  readonly record: Recorder = (observation, when = performance.now()) => {
    // Logs lag behind, but anything else after the teardown is gskit's own doing.
    if (this.#sealed && observation.type !== "log" && observation.type !== "milestone") return;
    const at = Math.round((when - this.#origin) * 1000) / 1000;
    if (observation.type === "torn-down") this.#sealed = true;
    if (observation.type === "signal") this.#isSignalled = true;
    if (observation.type !== "log") this.#events.push({ at, ...this.#clean(observation) });
    else if (this.#logs.push({ at, ...observation }) >= 2 * MOST_LOG_LINES)
      this.#logs = this.#logs.slice(-MOST_LOG_LINES);
    if (observation.type === "log")
      for (const listener of this.#listeners) listener(observation.text, observation.stream);
  };

  /** Hears each later line, unmasked. */
  onLog(listener: (text: string, stream: string) => void): void {
    this.#listeners.push(listener);
  }

  /** Records a milestone for the lines after the signal that match each pattern. */
  markLines(patterns: readonly string[], nameOf: (index: number) => string): void {
    for (const [index, matches] of patterns.map(matcher).entries()) {
      let marked = 0;
      this.onLog((text, stream) => {
        if (this.#isSignalled && marked < MOST_MARKS && matches(text) && ++marked)
          this.record({ type: "milestone", name: nameOf(index), text, stream });
      });
    }
  }

  /** Records requests for each first path under the second. */
  alias(paths: Iterable<readonly [string, string]>): void {
    for (const [sent, written] of paths) this.#aliases.set(sent, written);
  }

  #cleanText(text: string): string {
    return shorten(this.#redact(text), LONGEST_TEXT);
  }

  #clean<T extends Observation>(observation: T): T {
    if ("text" in observation && observation.text) return { ...observation, text: this.#cleanText(observation.text) };
    if ("path" in observation) {
      const label = "label" in observation && observation.label && { label: this.#cleanText(observation.label) };
      return {
        ...observation,
        path: this.#cleanText(this.#aliases.get(observation.path) ?? observation.path),
        ...label,
      };
    }
    if (observation.type !== "processes") return observation;
    return {
      ...observation,
      processes: observation.processes.map((each) => ({ ...each, command: this.#cleanText(each.command) })),
    };
  }

  get events(): Event[] {
    const logs = this.#logs.slice(-MOST_LOG_LINES).map((log) => this.#clean(log));
    return [...this.#events, ...logs].sort((a, b) => a.at - b.at);
  }

  lastLogLines(amount: number): string[] {
    return eventsOf(this, "log")
      .slice(-amount)
      .map(({ text }) => text);
  }
}
