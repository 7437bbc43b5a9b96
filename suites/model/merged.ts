import type { Requests } from "./chaos.ts";
import type { Result, RuleResult, Run } from "./result.ts";

/** The results of several targets in one, which a pipeline can read as it reads a single one. */
export interface Merged extends Pick<Result, "schemaVersion" | "verdict" | "durationMs"> {
  /** From `gskit chaos`: the one seed, and the sum over all targets. */
  readonly seed?: number;
  readonly requests?: Requests;
  /** `target` is the id of one of `targets`, or its name where it has none. */
  readonly rules: readonly (RuleResult & { readonly target: string })[];
  readonly runs: readonly (Run & { readonly target: string })[];
  readonly targets: readonly (Omit<Result, "schemaVersion" | "rules" | "runs"> & {
    readonly ruleCount: number;
    readonly runCount: number;
  })[];
}

/** What --json writes. */
export type ResultFile = Result | Merged;

export function titleOf({ target }: Pick<Result, "target">): string {
  return target.id ?? target.name;
}

export function verdictOf(results: readonly Pick<Result, "verdict">[]): Result["verdict"] {
  const verdicts = results.map(({ verdict }) => verdict);
  return verdicts.includes("fail") ? "fail" : verdicts.includes("inconclusive") ? "inconclusive" : "pass";
}

/** Keeps a rule's evidence pointing at its runs when these move. */
export function shifted(rule: RuleResult, by: number): RuleResult {
  const { evidence, afterFix, run } = rule;
  return {
    ...rule,
    ...(run !== undefined && { run: run + by }),
    ...(evidence && { evidence: evidence.map((ref) => ({ ...ref, run: ref.run + by })) }),
    ...(afterFix && { afterFix: { ...afterFix, rules: afterFix.rules.map((each) => shifted(each, by)) } }),
  };
}

function chaosTotals(results: readonly Result[]): Pick<Merged, "seed" | "requests"> {
  const seed = results.find((result) => result.seed !== undefined)?.seed;
  const sum = (key: keyof Requests): number =>
    results.reduce((total, { requests }) => total + (requests?.[key] ?? 0), 0);
  return seed === undefined
    ? {}
    : {
        seed,
        requests: { sent: sum("sent"), completed: sum("completed"), refused: sum("refused"), lost: sum("lost") },
      };
}

/** One result stays as it is. */
export function merge(results: readonly Result[]): Result | Merged {
  if (results.length === 1 && results[0]) return results[0];
  const runsBefore = (index: number): number => results.slice(0, index).reduce((sum, { runs }) => sum + runs.length, 0);
  return {
    schemaVersion: 1,
    verdict: verdictOf(results),
    ...chaosTotals(results),
    durationMs: results.reduce((sum, { durationMs }) => sum + durationMs, 0),
    targets: results.map(({ schemaVersion: _version, rules, runs, ...rest }) => ({
      ...rest,
      ruleCount: rules.length,
      runCount: runs.length,
    })),
    rules: results.flatMap((result, index) => {
      const by = runsBefore(index);
      return result.rules.map((rule) => ({ target: titleOf(result), ...shifted(rule, by) }));
    }),
    runs: results.flatMap((result) => result.runs.map((run) => ({ target: titleOf(result), ...run }))),
  };
}

export function unmerge(whole: Result | Merged): Result[] {
  if (!("targets" in whole)) return [whole];
  let [ruleAt, runAt] = [0, 0];
  return whole.targets.map(({ ruleCount, runCount, ...rest }) => {
    const rules = whole.rules
      .slice(ruleAt, ruleAt + ruleCount)
      .map(({ target: _target, ...rule }) => shifted(rule, -runAt));
    const runs = whole.runs.slice(runAt, runAt + runCount).map(({ target: _target, ...run }) => run);
    [ruleAt, runAt] = [ruleAt + ruleCount, runAt + runCount];
    return { schemaVersion: 1, ...rest, rules, runs };
  });
}
