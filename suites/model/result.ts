import type { Event } from "./events.ts";
import type { ProfileName, Receivers } from "./profiles.ts";
import type { Advice, Status, TreeLine } from "./rule.ts";
import type { TargetInfo } from "./target.ts";

export interface EventRef {
  /** Indexes into `runs`, and into that run's `events`. */
  readonly run: number;
  readonly event: number;
}

export interface RuleResult {
  readonly id: string;
  readonly status: Status;
  readonly summary: string;
  readonly blockedBy?: string;
  readonly advice?: Advice & { readonly id: string };
  readonly evidence?: readonly EventRef[];
  readonly tree?: readonly TreeLine[];
  /** The command that shows it again. */
  readonly reproduce?: string;
  /** The protocol that was neither hinted nor found, when that is why it was skipped. */
  readonly absent?: string;
  /** With --repeat: in how many of the repetitions it had this status. */
  readonly rate?: { readonly times: number; readonly of: number };
  /** For a wrapper that loses the signal: what happened when the server behind it was signalled directly. */
  readonly afterFix?: { readonly summary: string; readonly rules: readonly RuleResult[] };
}

export interface Run {
  /** The scenarios that shared this start, joined by "+". */
  readonly scenario: string;
  readonly events: readonly Event[];
}

/** What was tested, and how it was stopped. */
export interface TestedTarget extends TargetInfo {
  /** Its name in the configuration file. */
  readonly id?: string;
  readonly profile: ProfileName;
  readonly stopSignal: string;
  readonly receivers: Receivers;
  readonly graceMs: number;
  readonly routingLagMs: number;
  readonly secondSignal: "kills" | "ignored";
  readonly dependencies: readonly string[];
}

export interface Result {
  readonly schemaVersion: 1;
  readonly verdict: "pass" | "fail" | "inconclusive";
  /** Why the test could not run, if it could not. There are then no rules. */
  readonly error?: { readonly message: string; readonly details: readonly string[] };
  readonly target: TestedTarget;
  readonly rules: readonly RuleResult[];
  readonly found: readonly string[];
  /** What the verdict does not cover. */
  readonly untested: readonly string[];
  readonly notes: readonly string[];
  readonly durationMs: number;
  readonly runs: readonly Run[];
}

/** What something is doing now. It replaces the last one with the same key. */
export interface Progress {
  readonly type: "activity" | "finished";
  readonly key: string;
  readonly text: string;
  /** A figure that changes often, for live displays only. */
  readonly detail?: string;
}
