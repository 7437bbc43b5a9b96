import type { ClientKind, FaultKind, Plan, PlannedClients } from "../model/chaos.ts";
import type { Stage } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import type { Driver } from "../model/target.ts";
import type { Book } from "./book.ts";
import type { Random } from "./random.ts";
import type { Survey } from "./survey.ts";

/** What a plan may draw on. */
export interface Means {
  readonly settings: Settings;
  /** Undefined for a worker. */
  readonly survey: Survey | undefined;
  readonly driver: Pick<Driver, "can" | "info">;
  readonly repeatsSignals: boolean;
}

/** One run, as its clients see it. */
export interface Scene {
  readonly stage: Stage;
  readonly plan: Plan;
  readonly survey: Survey;
  readonly book: Book;
  /** False once clients should begin no more requests. */
  isLive(): boolean;
  /** Ends early if the target does. */
  pause(ms: number): Promise<void>;
}

/** One kind of client. */
export interface Client {
  readonly kind: ClientKind;
  /** The share of plans that have it, and the most of it that one has for every 32 connections allowed. */
  readonly chance: number;
  readonly most: number;
  /** It sends request after request, and so counts against the rate. */
  readonly isQuick?: true;
  whyNot(survey: Survey): string | false;
  /** Plays one client, until it has nothing more to do. */
  run(scene: Scene, planned: PlannedClients, random: Random): Promise<void>;
}

/** One way to make a stop harder. */
export interface Fault {
  readonly kind: FaultKind;
  readonly chance: number;
  /** It would disturb other copies of the target. */
  readonly exclusive?: true;
  whyNot(means: Means): string | false;
  draw(random: Random, settings: Settings): number;
  /** Just before the signal, and just after it. */
  before?(stage: Stage, amount: number): Promise<void>;
  after?(stage: Stage, amount: number): Promise<void>;
}

export function amountOf({ faults }: Plan, kind: FaultKind): number {
  return faults.find((fault) => fault.kind === kind)?.amount ?? 0;
}

/** Marks on the timeline what a fault has just done. */
export function mark(stage: Stage, name: FaultKind | "thaw", text: string): void {
  stage.record({ type: "milestone", name, text });
}
