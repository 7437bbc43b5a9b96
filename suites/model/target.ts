import type { ProcessInfo, Recorder } from "./events.ts";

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
  /** Ends it and removes every trace of it. */
  dispose(): Promise<void>;

  /** Empty where the platform does not show them. */
  processes(): Promise<readonly ProcessInfo[]>;
  /** Signals processes of the last listing directly. False where the target does not allow it. */
  signalInside(processes: readonly ProcessInfo[], name: string): Promise<boolean>;
}

export interface TargetInfo {
  readonly kind: "container" | "process";
  readonly name: string;
  readonly reach?: "direct" | "published";
}

/** A way to start one server again and again. */
export interface Driver {
  readonly info: TargetInfo;
  readonly stopSignal: string;
  signalNumber(name: string): number | undefined;
  start(record: Recorder): Promise<Target>;
  /** Tells the driver where its first start answered, so that later ones need no search. */
  adopt(address: Address): void;
  runsSideBySide(): boolean;
  /** How many starts of that size the machine has room for. */
  capacity(memoryBytes: number): number;
}

/** Thrown by `addresses` when the driver has learnt something that only a new start can use. */
export class StartAgain extends Error {}
