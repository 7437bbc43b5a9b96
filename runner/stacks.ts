import { eventsOf } from "../suites/model/events.ts";
import type { RuleResult, Run } from "../suites/model/result.ts";

/** What the build takes from one hardened adapter. */
export interface Stack {
  readonly framework: string;
  /** Alternatives. All the regular expressions of one must match some line of a fingerprint. */
  readonly recognise: readonly (readonly string[])[];
  readonly regions: readonly { readonly rules: readonly string[]; readonly file: string; readonly code: string }[];
}

const MOST_LOG_LINES = 60;

export function fingerprintOf(
  runs: readonly Run[],
  imageVariables: readonly string[],
  found: readonly string[],
): string[] {
  const lines = runs.flatMap((run) => [
    ...eventsOf(run, "processes").flatMap(({ processes }) => processes.map(({ command }) => `process: ${command}`)),
    ...eventsOf(run, "fingerprint").flatMap(({ text }) => text.split("\n")),
    ...eventsOf(run, "log")
      .slice(0, MOST_LOG_LINES)
      .map(({ text }) => `log: ${text}`),
  ]);
  return [
    ...new Set([
      ...lines,
      ...imageVariables.map((name) => `env: ${name}`),
      ...found.map((each) => `found: ${each.replace(/ on .*/, "")}`),
    ]),
  ];
}

/** The stack with the most signs. Two with as many are a doubt, and wrong advice is worse than general advice. */
export function recognise(stacks: readonly Stack[], fingerprint: readonly string[]): Stack | undefined {
  const isSeen = (sign: string): boolean => fingerprint.some((line) => new RegExp(sign).test(line));
  const [best, next] = stacks
    .map((stack) => ({
      stack,
      signs: Math.max(0, ...stack.recognise.filter((signs) => signs.every(isSeen)).map(({ length }) => length)),
    }))
    .sort((a, b) => b.signs - a.signs);
  return best && best.signs > (next?.signs ?? 0) ? best.stack : undefined;
}

export function withTestedFix(rule: RuleResult, stack: Stack | undefined): RuleResult {
  const regions = stack?.regions.filter(({ rules }) => rules.includes(rule.id)) ?? [];
  // Where a wrapper loses the signal, nothing in the server's own code would help.
  const blamesWrapper = rule.tree?.some(({ role }) => role === "server");
  if (!stack || !regions[0] || !rule.advice || blamesWrapper) return rule;
  return {
    ...rule,
    testedFix: {
      framework: stack.framework,
      file: regions[0].file,
      code: regions.map(({ code }) => code).join("\n\n"),
    },
  };
}
