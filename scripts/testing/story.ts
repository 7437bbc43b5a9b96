import type { Event, Observation, Outcome, ProcessInfo, RequestInfo, Timeline } from "../../suites/model/events.ts";
import type { Evidence } from "../../suites/model/rule.ts";
import type { Settings } from "../../suites/model/settings.ts";

const SETTINGS: Settings = {
  stopSignal: "SIGTERM",
  stopSignalNumber: 15,
  graceMs: 10_000,
  receivers: "first",
  routingLagMs: 0,
  rollsOut: false,
  pod: undefined,
  balancerPolls: false,
  hasPort: true,
  dependencies: [],
  job: undefined,
  cleanupLogs: [],
  shutdownTimeoutMs: undefined,
  secondSignal: "kills",
  hints: {},
  requiresTls: false,
  ca: undefined,
  forwarded: false,
  readyPath: undefined,
  headers: {},
  unusedPath: "/unused",
};

export const SLOW = { purpose: "work", method: "GET", path: "/slow", hold: "slow" } as const;
export const HANG = { purpose: "stuck", method: "GET", path: "/hang", hold: "hang" } as const;
export const BODY = { purpose: "work", method: "POST", path: "/unused", hold: "half-body" } as const;
export const HEAD = { purpose: "work", method: "GET", path: "/unused", hold: "half-head" } as const;

interface Fate {
  readonly from?: number;
  readonly to: number;
  /** Without one, the exchange is cut. */
  readonly status?: number;
  readonly outcome?: Outcome;
  readonly bytes?: number;
  readonly released?: number;
  readonly goodbye?: number;
}

/** Writes a timeline by hand. The stop signal is at time 0. */
export class Story implements Timeline {
  readonly scenarios: string[];
  readonly events: Event[] = [];
  #exchanges = 0;

  constructor(...scenarios: string[]) {
    this.scenarios = scenarios;
    for (const request of [HEAD, BODY]) this.usual(request, 5, 404);
  }

  at(at: number, observation: Observation): this {
    this.events.splice(this.events.findLastIndex((event) => event.at <= at) + 1, 0, { at, ...observation });
    return this;
  }

  signal(at = 0, signal = "SIGTERM"): this {
    return this.at(at, { type: "signal", signal }).at(at + 10, { type: "signal-delivered" });
  }

  exit(at: number, status = 0): this {
    return this.at(at, { type: "exit", status });
  }

  killed(status = 137): this {
    return this.at(10_010, { type: "grace-expired" }).exit(10_130, status);
  }

  exchange(request: RequestInfo, { from = -100, to, status, outcome, bytes = 10, released, goodbye }: Fate): this {
    const exchange = ++this.#exchanges;
    this.at(from, { type: "request", exchange, ...request });
    if (outcome !== "refused") this.at(from, { type: "connected", exchange });
    if (released !== undefined) this.at(released, { type: "released", exchange });
    // A stream's head comes at once, and an ordinary response's with its body.
    if (status !== undefined) this.at(outcome || status === 101 ? from : to, { type: "response", exchange, status });
    if (goodbye !== undefined) this.at(to, { type: "goodbye", exchange, code: goodbye, text: "" });
    return this.at(to, { type: "end", exchange, outcome: outcome ?? (status ? "complete" : "cut"), bytes });
  }

  usual({ method, path, hold }: RequestInfo, tookMs: number, status: number, bytes = 10): this {
    return this.exchange(
      { purpose: hold === "slow" ? "usual-slow" : "usual", method, path },
      { from: -20_000, to: tookMs - 20_000, status, bytes },
    );
  }

  /** A probe every 50 ms. A number is the status that each got. */
  probes(
    from: number,
    to: number,
    fate: number | "refused" | "closed" | { stalledUntil: number },
    purpose = "probe",
  ): this {
    for (let at = from; at < to; at += 50) {
      const end =
        typeof fate === "object"
          ? { to: fate.stalledUntil }
          : { to: at + 2, ...(typeof fate === "number" && { status: fate }) };
      this.exchange(
        { purpose, method: "GET", path: "/unused" },
        { from: at, ...end, ...(fate === "refused" && { outcome: fate }) },
      );
    }
    return this;
  }

  /** Each command is the child of the one before. */
  tree(...commands: string[]): this {
    const processes = commands.map(
      (command, depth): ProcessInfo => ({ pid: depth + 1, depth, command, caught: [], busy: false, memoryBytes: 1 }),
    );
    return this.at(-200, { type: "processes", processes });
  }
}

export function story(...scenarios: string[]): Story {
  return new Story(...scenarios).signal();
}

export function evidence(timelines: readonly Timeline[], settings: Partial<Settings> = {}): Evidence {
  return { timelines, settings: { ...SETTINGS, ...settings } };
}
