import type { EventOf, ProcessInfo, Recorder } from "./events.ts";
import type { TargetInfo } from "./result.ts";
import type { Output } from "./surroundings.ts";

/** A place where the target may be serving. */
export interface Address {
  readonly host: string;
  readonly port: number;
  /** The port as the server knows it, which differs from `port` when it is published. */
  readonly servicePort: number;
  /** `given` is known to be the one, `declared` is promised by the image, `seen` was found open. */
  readonly origin: "given" | "declared" | "seen";
  /** It is the value of PORT, which outranks an EXPOSE that may be inherited or stale. */
  readonly preferred?: boolean;
}

/** One start of the server under test. It records its own logs and its exit. */
export interface Target {
  /** Polled until one answers. Rejects as soon as it is known that none ever will. */
  addresses(): Promise<readonly Address[]>;
  /** A sentence on what it listens on, for when no address answered. */
  describeListeners(): Promise<string>;
  /** Rejects if the platform is lost. */
  readonly exited: Promise<void>;
  signal(name: string): Promise<void>;
  /** What the platform runs before the stop signal. */
  readonly preStop?: (() => Promise<Omit<EventOf<"hook-ended">, "type" | "at">>) | undefined;
  /** The platform runs the whole stop once it is signalled, SIGKILL included. Its hook is expected to take `hookMs`. */
  readonly ownStop?: { readonly hookMs: number; readonly limitMs: number };
  /** Runs a command beside the server. */
  run(command: string): Promise<Output>;
  /** Stops all of its processes where they are, or lets them go on. */
  setFrozen(isFrozen: boolean): Promise<void>;
  /** Only where the driver says that it can. */
  limitCpu?(cores: number): Promise<void>;
  /** Runs its health check once. Undefined if that hangs. */
  checkHealth(): Promise<Output | undefined>;
  /** Ends it and removes every trace of it. */
  dispose(): Promise<void>;

  /** Empty where the platform does not show them. */
  processes(): Promise<readonly ProcessInfo[]>;
  /** Signals processes of the last listing directly. False where the target does not allow it. */
  signalInside(processes: readonly ProcessInfo[], name: string): Promise<boolean>;
}

/** Where a container stands in a manifest, for writing a patch to it. */
export interface PodPlace {
  readonly kind: string;
  readonly container: string;
  /** The kind of preStop hook that it has, and how long that sleeps if it does nothing else. */
  readonly hook: { readonly kind: string; readonly sleepMs: number | undefined } | undefined;
}

export interface Deployment {
  /** The profile under which its signal and grace period count. */
  readonly profile: "docker" | "kubernetes";
  readonly stopSignal: string | undefined;
  readonly graceMs: number | undefined;
  readonly readyPath?: string | undefined;
  readonly pod?: PodPlace;
  /** It has a health check, which is then what makes it ready. */
  readonly checksHealth: boolean;
  readonly publishesPorts: boolean;
}

/** A way to start one server again and again. */
export interface Driver {
  readonly info: TargetInfo;
  /** The signal that the image asks for. */
  readonly stopSignal: string | undefined;
  /** What its own deployment file sets, which outranks the image. */
  readonly deployment?: Deployment | undefined;
  /** The names of the variables that its image sets, by which its runtime may be known. */
  readonly imageVariables?: readonly string[];
  /** Its copies have no data in common, so one may boot before the first has finished. */
  readonly sharesNothing?: boolean;
  readonly can: { readonly freeze: boolean; readonly limitCpu: boolean };
  /** Runs a command in a one-off copy of the target. */
  runTask(command: string): Promise<Output>;
  signalNumber(name: string): number | undefined;
  start(record: Recorder): Promise<Target>;
  /** Several copies behind the platform's own routing. Its signal replaces them all, and it exits when that is done. */
  startRollout?(record: Recorder): Promise<Target>;
  /** Tells the driver where its first start answered, so that later ones need no search. */
  adopt(address: Address): void;
  runsSideBySide(): boolean;
  /** How many starts of that size the machine has room for. */
  capacity(memoryBytes: number): number;
}

/** Thrown by `addresses` or `adopt` when the driver has learnt something that only a new start can use. */
export class StartAgain extends Error {}
