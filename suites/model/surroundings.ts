import type { Progress } from "./result.ts";

export interface Output {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A service that the target needs. It starts once, and outlives every start of the target. */
export interface Dependency {
  readonly name: string;
  pause(): Promise<void>;
  /** Makes it usable again, after a pause or a kill. */
  resume(): Promise<void>;
  kill(): Promise<void>;
  run(command: string): Promise<Output>;
  /** Where one of its ports can be reached from here, if it can. */
  reach(port: number): { readonly host: string; readonly port: number } | undefined;
}

/** What there is besides the target. */
export interface Surroundings {
  readonly dependencies: readonly Dependency[];
  runHere(command: string): Promise<Output>;
  /** In a one-off copy of the target. */
  runTask(command: string): Promise<Output>;
}

/** What a driver is lent for one run. */
export interface RunContext {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress) => void;
  /** How long one start, command or set-up step may take. */
  readonly patienceMs: number;
  /** Runs when the run ends, however it ends; the last first. */
  defer(cleanUp: () => Promise<unknown>): void;
  /** Ends the run with this error, whatever it is waiting for. */
  fail(error: Error): void;
  /** Says something beside the verdict. */
  note(text: string): void;
  /** The same, but only if the run does not pass. */
  caveat(text: string): void;
  /** Masks whatever looks secret among these variables. Give a value that is known to be one the name `secret`. */
  conceal(variables: Iterable<readonly [string, string]>): void;
}
