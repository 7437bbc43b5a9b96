// The published JSON Schemas are made from this file too, with the bounds in its comments.

export type ClientKind =
  "new" | "keep-alive" | "idle" | "slow" | "http2" | "websocket" | "stream" | "stalled" | "vanishing";
export type FaultKind =
  | "old-connections"
  | "earlier-requests"
  | "starved-cpu"
  | "paused-dependency"
  | "freeze"
  | "signal-burst"
  | "killed-dependency";

export interface PlannedClients {
  readonly kind: ClientKind;
  /** @asType integer @minimum 1 @maximum 10000 */
  readonly count: number;
  /** Between one client's requests. @minimum 0 @maximum 60000 */
  readonly pauseMs: number;
}

export interface PlannedFault {
  readonly kind: FaultKind;
  /** Its strength: milliseconds, a number of requests or signals, or a percentage of one core. @minimum 1 @maximum 10000 */
  readonly amount: number;
}

/** One stop of the target. A seed fixes this, but not the operating system's timing. */
export interface Plan {
  /** For the clients' own choices. */
  readonly seed: number;
  /** What `afterMs` counts from: the start of the target, its first answer, or its having settled. */
  readonly moment: "start-up" | "ready" | "settled";
  /** When the signal is sent. The clients run until then, and on into the stop. @minimum 0 @maximum 120000 */
  readonly afterMs: number;
  /** @maxItems 20 */
  readonly clients: readonly PlannedClients[];
  /** @maxItems 20 */
  readonly faults: readonly PlannedFault[];
}

/** What `--save` writes and `--replay` reads. */
export interface Replay {
  readonly replayVersion: 1;
  /** The campaign that found it. */
  readonly seed: number;
  readonly rule: string;
  readonly summary: string;
  /** The flags, without their values, of the routes that its clients used. */
  readonly hints?: readonly string[];
  readonly plan: Plan;
}

/**
 * `connection` was turned away and `unavailable` got 503 or 429. `accept-queue`, `idle-close` and `stream` raced the
 * close of the listener, of an idle connection or of an HTTP/2 session. `induced` was gskit's own doing.
 */
export type Refusal = "connection" | "unavailable" | "accept-queue" | "idle-close" | "stream" | "induced";

/** `sent` is the sum of the other three. */
export interface Requests {
  readonly sent: number;
  readonly completed: number;
  readonly refused: number;
  readonly lost: number;
}

/** The requests that began in one slice of time, over all runs. */
export interface Slice extends Omit<Requests, "sent"> {
  /** From the signal to the start of the slice. */
  readonly atMs: number;
  /** Of the quick requests that completed, if any did. */
  readonly latencyMs?: { readonly median: number; readonly p99: number };
}

export interface Finding {
  readonly rule: string;
  /** The run that failed, counting from 1. */
  readonly run: number;
  /** The smallest plan that was seen to fail, and the one that it was shrunk from. */
  readonly plan: Plan;
  readonly original: Plan;
  readonly reproduced: { readonly times: number; readonly of: number };
  /** Where it was saved. */
  readonly file?: string;
}

export interface Campaign {
  /** The planned stops that were judged. Trials for shrinking are not among them, nor are their requests counted. */
  readonly runs: number;
  readonly refusals: Readonly<Record<Refusal, number>>;
  /** In how many runs each kind of client, fault and moment took part. */
  readonly used: Readonly<Record<string, number>>;
  /** Those that this target or profile does not allow, and why. */
  readonly unused: Readonly<Record<string, string>>;
  /** With no failure: the share of such stops that would have shown one, 19 times in 20. */
  readonly ruledOut?: number;
  readonly finding?: Finding;
  readonly interrupted?: boolean;
  readonly sliceMs: number;
  readonly slices: readonly Slice[];
}

const MOMENTS = { "start-up": "after it is started", ready: "after its first answer", settled: "into the traffic" };
const UNITS: Readonly<Partial<Record<FaultKind, string>>> = {
  "earlier-requests": "",
  "signal-burst": " more",
  "starved-cpu": "%",
};

/** Such as "2 slow, 1 vanishing; freeze 80 ms; the signal 310 ms into the traffic". */
export function describePlan({ moment, afterMs, clients, faults }: Plan): string {
  return [
    clients.length > 0 ? `clients: ${clients.map(({ kind, count }) => `${count} ${kind}`).join(", ")}` : "no clients",
    ...faults.map(({ kind, amount }) => `${kind} (${amount}${UNITS[kind] ?? " ms"})`),
    `the signal ${afterMs} ms ${MOMENTS[moment]}`,
  ].join("; ");
}
