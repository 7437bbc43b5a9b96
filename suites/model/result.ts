import type { Certificate } from "./certificate.ts";
import type { Campaign, Requests } from "./chaos.ts";
import type { Event } from "./events.ts";
import type { ProfileName, Receivers } from "./profiles.ts";

// The published JSON Schema and the package's types are made from this file, comments included.

export type Status = "pass" | "warn" | "fail" | "inconclusive" | "skip";

export interface Advice {
  readonly cause: string;
  readonly fix: string;
}

export interface TreeLine {
  /** 0 for the process that receives the stop signal. */
  readonly depth: number;
  readonly command: string;
  readonly role?: "culprit" | "server";
}

/** Indexes into `runs`, and into that run's `events`. */
export interface EventRef {
  readonly run: number;
  readonly event: number;
}

export interface KnownFailure {
  readonly reason: string;
  /** The last day on which it is excused, as YYYY-MM-DD in UTC. */
  readonly expires?: string;
}

export interface RuleResult {
  readonly id: string;
  readonly status: Status;
  readonly summary: string;
  /** The status that it had before a level or a known failure changed it. */
  readonly judged?: Status;
  /** The entry that excuses its failure. */
  readonly known?: KnownFailure;
  readonly blockedBy?: string;
  readonly advice?: Advice & { readonly id: string };
  readonly evidence?: readonly EventRef[];
  readonly tree?: readonly TreeLine[];
  /** A strategic merge patch, in YAML, that would mend it. */
  readonly patch?: string;
  /** The lines that meet this rule in the certified adapter of the stack that the target seems to be. */
  readonly testedFix?: { readonly framework: string; readonly file: string; readonly code: string };
  /** The index in `runs` of the start that it was mainly judged on. */
  readonly run?: number;
  /** The command that shows it again. */
  readonly reproduce?: string;
  /** What was neither hinted nor found, when that is why it was skipped. */
  readonly absent?: string;
  /** With --repeat: in how many of the repetitions it had this status. */
  readonly rate?: { readonly times: number; readonly of: number };
  /** For a wrapper that loses the signal: what happened when the server behind it was signalled directly. */
  readonly afterFix?: { readonly summary: string; readonly rules: readonly RuleResult[] };
}

/** The moments of one stop, on the clock of its events. */
export interface StopMarks {
  /** When the stop began: with the signal, or with a hook before it. */
  readonly beganAt: number;
  readonly hookEndedAt?: number;
  /** When it stopped serving new connections, if that was seen. */
  readonly listenerClosedAt?: number;
  /** When the last connection that was open in the stop ended. */
  readonly drainedAt: number;
  readonly endedAt: number;
  /** `unseen` means that gskit had seen enough, and removed it. */
  readonly ending: "exit" | "killed" | "unseen";
  readonly graceEndsAt: number;
}

/** One start of the target. */
export interface Run {
  /** The scenarios that shared this start, joined by "+". */
  readonly scenario: string;
  /** Missing if it was never signalled. */
  readonly stop?: StopMarks;
  readonly events: readonly Event[];
}

export interface TargetInfo {
  readonly kind: "container" | "process" | "pod";
  readonly name: string;
  readonly reach?: "direct" | "published";
  readonly imageId?: string;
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

/** The result for one target. */
export interface Result {
  readonly schemaVersion: 1;
  readonly verdict: "pass" | "fail" | "inconclusive";
  /** Why the test could not run, if it could not. There are then no rules. */
  readonly error?: { readonly message: string; readonly details: readonly string[] };
  readonly target: TestedTarget;
  /** Warnings fail, other than known failures. */
  readonly strict?: boolean;
  /** With --shard: which part this target was in, and the targets of all the parts. */
  readonly shard?: { readonly index: number; readonly of: number; readonly targets: readonly string[] };
  /** It stands in for a target whose shard was not among the results that were merged. */
  readonly missing?: boolean;
  readonly rules: readonly RuleResult[];
  /** Known failures that now pass, have expired or name no rule. Any makes the verdict `fail`. */
  readonly stale?: readonly string[];
  /** Only from `gskit chaos`, as are `requests` and `chaos`. */
  readonly seed?: number;
  readonly requests?: Requests;
  readonly chaos?: Campaign;
  /** Only from `gskit certify`. */
  readonly certificate?: Certificate;
  /** The protocols that were found, and where. */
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

/** Whether a rule is one of the reasons for a verdict of `fail`. */
export function failsGate({ status, known }: Pick<RuleResult, "status" | "known">, strict = false): boolean {
  return status === "fail" || (strict && status === "warn" && !known);
}
