import type { Event, Timeline } from "./events.ts";
import type { Advice, Status, TreeLine } from "./result.ts";
import type { Scenario } from "./scenario.ts";
import type { Settings } from "./settings.ts";
import { type Stop, stopOf } from "./stop.ts";

export interface Verdict<Cause extends string = string> {
  readonly status: Status;
  readonly summary: string;
  readonly cause?: Cause;
  /** The few events that prove it. */
  readonly evidence?: readonly Event[];
  readonly tree?: readonly TreeLine[];
  /** YAML that would mend it. */
  readonly patch?: string;
  /** The rule that reports the same cause. */
  readonly blockedBy?: string;
  /** A rule whose failure this one accounts for, and which is therefore skipped. */
  readonly explains?: string;
  /** What this verdict leaves untested, to be named beside the run's verdict. */
  readonly untested?: string;
  /** The protocol that was found, and where. */
  readonly found?: string;
}

/** All that a rule may read. */
export interface Evidence {
  readonly settings: Settings;
  readonly timelines: readonly Timeline[];
}

export interface Rule<Cause extends string = string> {
  readonly id: string;
  readonly requirement: string;
  /** How it is tested, for `gskit explain`. */
  readonly method: string;
  readonly causes: Readonly<Record<Cause, Advice>>;
  /** When one of these fails, this rule is skipped. */
  readonly blockedBy: readonly string[];
  /** It also applies to a target with no port. */
  readonly suitsWorkers?: true;
  scenarios(settings: Settings): readonly Scenario[];
  /** More scenarios, where the timelines so far leave a doubt. */
  followUp?(evidence: Evidence): readonly Scenario[];
  /** Follow-ups that are worth beginning while other starts of the round still run. */
  urgent?(evidence: Evidence): readonly Scenario[];
  judge(evidence: Evidence): Verdict<Cause>;
  /** What was found, where `judge` leaves that out on a server that another rule fails. */
  sighted?(evidence: Evidence): Pick<Verdict, "found">;
}

/** The latest start that ran a scenario: one that was split off, or a variant (`id@…`), outranks the shared one. */
export function timelineOf({ timelines }: Evidence, scenario: Pick<Scenario, "id">): Timeline | undefined {
  return timelines.findLast(({ scenarios }) => scenarios.some((id) => id.replace(/@.*/, "") === scenario.id));
}

export function stopIn(evidence: Evidence, scenario: Pick<Scenario, "id">): Stop | undefined {
  return stopOf(timelineOf(evidence, scenario), evidence.settings.graceMs);
}

/** The one scenario that stops several copies, so that its times say nothing of any one. */
export const ROLLING_UPDATE = "rolling-update";

export function allStops({ timelines, settings }: Evidence): Stop[] {
  return timelines
    .filter(({ scenarios }) => !scenarios.includes(ROLLING_UPDATE))
    .flatMap((timeline) => stopOf(timeline, settings.graceMs) ?? []);
}

export function pass(summary: string): Verdict<never> {
  return { status: "pass", summary };
}

export function warn<Cause extends string>(cause: Cause, summary: string, evidence: readonly Event[]): Verdict<Cause> {
  return { status: "warn", summary, cause, evidence };
}

export function fail<Cause extends string>(cause: Cause, summary: string, evidence: readonly Event[]): Verdict<Cause> {
  return { status: "fail", summary, cause, evidence };
}

export function inconclusive(summary: string): Verdict<never> {
  return { status: "inconclusive", summary };
}

export function blocked(blocker: string): Verdict<never> {
  return { status: "skip", summary: `Blocked by ${blocker}.`, blockedBy: blocker };
}

export function notFound(subject: string, summary: string): Verdict<never> {
  return { status: "skip", summary, untested: subject };
}

export const notRecorded: Verdict<never> = inconclusive("The scenario that it needs was not recorded.");
