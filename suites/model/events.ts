export interface ProcessInfo {
  /** An id on the machine that runs the target, which may not be this one. Never signal it. */
  readonly pid: number;
  /** 0 for the process that receives the stop signal. A tree is listed depth first. */
  readonly depth: number;
  readonly command: string;
  /** Signal numbers with a handler. Only a hint: runtimes and inits mislead in both directions. */
  readonly caught: readonly number[];
  readonly busy: boolean;
  readonly memoryBytes: number;
}

/** How a request is kept unfinished: by a route that the user named, or from the client's side. */
export type Hold = "slow" | "hang" | "dependency" | "half-body" | "paused-reader" | "open-stream" | WeakHold;

/** A correct server may drop these, so their loss is never a failure. */
export type WeakHold = "half-head" | "closed-window" | "half-message";

export function isWeak(hold: Hold | undefined): hold is WeakHold {
  return hold === "half-head" || hold === "closed-window" || hold === "half-message";
}

export type Protocol = "http/1.1" | "h2" | "grpc";

/** `refused` never reached the server, `cut` was ended by it, `abandoned` was ended by gskit. */
export type Outcome = "complete" | "refused" | "cut" | "abandoned";

export interface RequestInfo {
  /** Why it was sent, which is how a rule finds it again. */
  readonly purpose: string;
  readonly method: string;
  readonly path: string;
  readonly hold?: Hold | undefined;
  /** What to call it, where the method and path would not say. */
  readonly label?: string;
}

export type Observation =
  | { readonly type: "started" }
  | {
      readonly type: "ready";
      readonly port: number;
      readonly otherPorts: readonly number[];
      readonly protocol: Protocol;
      readonly tls: boolean;
      readonly path: string;
      readonly status: number;
    }
  | { readonly type: "processes"; readonly processes: readonly ProcessInfo[] }
  | { readonly type: "log"; readonly stream: "stdout" | "stderr"; readonly text: string }
  // Recorded before the call, because a reaction can arrive before the call returns.
  | { readonly type: "signal"; readonly signal: string }
  | { readonly type: "signal-delivered" }
  // Where a hook runs first, `signal` marks the start of the stop, and the signal itself follows this.
  | {
      readonly type: "hook-ended";
      /** What went wrong with it. */
      readonly text?: string;
      /** What is left of the grace period, where the hook spends it. */
      readonly leftMs?: number;
      /** How much of a sleep gskit counted and did not wait out. */
      readonly skippedMs?: number;
    }
  // How it answers an unknown path, by which its framework may be known.
  | { readonly type: "fingerprint"; readonly text: string }
  | { readonly type: "paused" }
  | { readonly type: "resumed" }
  // Something that the user told gskit to look for. Matched as it comes, before any of it is masked or dropped.
  | { readonly type: "milestone"; readonly name: string; readonly text?: string; readonly stream?: string }
  | { readonly type: "frozen"; readonly depth: number }
  // Only where connections were opened after the signal, late in a lame-duck delay.
  | { readonly type: "scene-set" }
  | { readonly type: "grace-expired" }
  // Times around it cannot be trusted.
  | { readonly type: "stalled"; readonly who: "gskit" | "engine"; readonly forMs: number }

  // `lagMs` is how late the platform may have been to report it, where that is more than an engine is.
  | { readonly type: "exit"; readonly status: number; readonly lagMs?: number }
  | { readonly type: "torn-down" }
  | ({ readonly type: "request"; readonly exchange: number } & RequestInfo)
  | { readonly type: "connected"; readonly exchange: number }
  | { readonly type: "released"; readonly exchange: number }
  | { readonly type: "response"; readonly exchange: number; readonly status: number }
  | { readonly type: "streaming"; readonly exchange: number }
  | { readonly type: "goodbye"; readonly exchange: number; readonly code?: number; readonly text: string }
  | {
      readonly type: "end";
      readonly exchange: number;
      readonly outcome: Outcome;
      readonly bytes: number;
      readonly text?: string;
    };

/** `at` is in milliseconds since the run began, on one monotonic clock. */
export type Event = Observation & { readonly at: number };
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
/** `when` is a `performance.now()`, for something that is recorded after the fact. */
export type Recorder = (observation: Observation, when?: number) => void;

/** Everything seen during one start of the target. */
export interface Timeline {
  readonly scenarios: readonly string[];
  readonly events: readonly Event[];
}

export function eventsOf<Type extends Event["type"]>(
  { events }: Pick<Timeline, "events">,
  type: Type,
): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export function firstEvent<Type extends Event["type"]>(
  { events }: Pick<Timeline, "events">,
  type: Type,
): EventOf<Type> | undefined {
  return events.find((event): event is EventOf<Type> => event.type === type);
}
