import type { Outcome, Protocol, Recorder } from "./events.ts";
import type { Settings } from "./settings.ts";
import type { Surroundings } from "./surroundings.ts";
import type { Target } from "./target.ts";
import { within } from "./waiting.ts";

/** How the server is spoken to, in the requests that are not about one protocol. */
export interface Speech {
  readonly protocol: Protocol;
  readonly tls: boolean;
}

export interface Endpoint extends Speech {
  readonly host: string;
  readonly port: number;
}

/** Something open on the wire, which must not outlive its start. */
export interface OpenHandle {
  readonly ended: Promise<unknown>;
  close(outcome: Outcome): void;
}

/** What a client needs: where to connect, and where to record. */
export interface Wire {
  readonly endpoint: Endpoint;
  readonly settings: Settings;
  readonly record: Recorder;
  /** Takes charge of a handle, and gives it an id that is unique in this start. */
  enlist(handle: OpenHandle): number;
}

/** A ready target, as a scenario sees it. */
export interface Stage extends Wire {
  readonly target: Target;
  readonly surroundings: Surroundings;
  /** Hears each later line of the target's output, unmasked. */
  onLog(listener: (text: string) => void): void;
  /** Resolves when the target has exited or the start is being torn down. */
  readonly over: Promise<void>;
  isOver(): boolean;
  /** Unlike a wait on `over`, this can be taken back, and so holds no memory for each of many requests. */
  whenOver(listener: () => void): () => void;
  /** No other scenario shares this start. */
  readonly isAlone: boolean;
  /** Resolves once the stop signal itself is out, which a hook delays. */
  readonly signalled: Promise<void> | undefined;
  /** Sends a signal as the platform would, and records it. */
  signal(name: string): Promise<void>;
}

export type AfterSignal = () => Promise<void>;

/** Acts and records. It asserts nothing. */
export interface Scenario {
  readonly id: string;
  /** Scenarios with the same value cannot disturb each other, and share one start. */
  readonly shares?: string | undefined;
  /** Higher goes later within a start. What a server may time out is set up last. */
  readonly order?: number;
  /** The purposes of the exchanges that it leaves open for the shutdown to deal with. */
  readonly opens?: readonly string[];
  /** It disturbs, or is disturbed by, any other copy of the target, so none runs meanwhile. */
  readonly exclusive?: boolean;
  /** It is played at the target's first answer, or as soon as it has been started, with no wait for it to settle. */
  readonly moment?: "start-up" | "ready" | undefined;
  /** The signal must follow its `prepare` at once. */
  readonly isTimed?: boolean;
  /** It is played on a real rolling update, and not on one copy of the target. */
  readonly isRollout?: boolean;
  /** It may wait out the server's own deadline, so it starts first. */
  readonly long?: boolean;
  /** The start may end once this scenario has, without waiting for the target to exit. */
  readonly endsEarly?: boolean;
  /** Sets the scene. The runner then sends the stop signal, unless nobody returned a next step. */
  prepare(stage: Stage): Promise<AfterSignal | undefined>;
}

/** Waits for something until a share of the grace period has passed since the signal itself. A hook may come first. */
export async function withinGrace(stage: Stage, share: number, promise: Promise<unknown>): Promise<void> {
  await Promise.race([promise, stage.signalled?.then(() => within(share * stage.settings.graceMs, promise))]);
}

/** The same scenario in a start of its own, to find what is to blame. */
export function alone(scenario: Scenario): Scenario {
  return { ...scenario, shares: undefined };
}

/** Computes a value once for each start, however many scenarios share it. */
export function perStage<T>(compute: (stage: Stage) => T): (stage: Stage) => T {
  const values = new WeakMap<Stage, T>();
  return (stage) => {
    if (!values.has(stage)) values.set(stage, compute(stage));
    return values.get(stage) as T;
  };
}
