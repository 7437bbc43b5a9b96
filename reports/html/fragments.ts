import { titleOf } from "../../suites/model/merged.ts";
import type { Result } from "../../suites/model/result.ts";

/** The ids of one target's parts, which are also their URL fragments. The lists follow its `rules` and `runs`. */
export interface Fragments {
  readonly target: string;
  readonly rules: readonly string[];
  readonly runs: readonly string[];
}

/** Made from names and not positions, so that a link outlives the report that it was made for. */
function slugsOf(names: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const slug = name.replace(/[^\w/+@.-]+/g, "-").slice(0, 100);
    const times = (seen.get(slug) ?? 0) + 1;
    seen.set(slug, times);
    return times > 1 ? `${slug}~${times}` : slug;
  });
}

/** Such as `rule:sse/end` and `run:websockets`. With several targets, `api:rule:sse/end`. */
export function fragmentsOf(results: readonly Result[]): Fragments[] {
  const targets = slugsOf(results.map(titleOf));
  return results.map(({ rules, runs }, index) => {
    const prefix = results.length > 1 ? `${targets[index]}:` : "";
    return {
      target: `target:${targets[index]}`,
      rules: slugsOf(rules.map(({ id }) => id)).map((slug) => `${prefix}rule:${slug}`),
      runs: slugsOf(runs.map(({ scenario }) => scenario)).map((slug) => `${prefix}run:${slug}`),
    };
  });
}
