import { type GskitError, RunError } from "../suites/model/errors.ts";
import { profiles } from "../suites/model/profiles.ts";
import type { Result } from "../suites/model/result.ts";

import type { Watchers } from "./context.ts";
import { isLocal } from "./options/contradictions.ts";
import type { Prepared } from "./prepared.ts";

export type Tester = (target: Prepared, watchers: Watchers) => Promise<Result>;

export function couldNotRun(
  { source, options, secrets }: Prepared,
  { message, details }: GskitError,
  durationMs: number,
): Result {
  const { profile, image, build, service, command, compose } = options;
  const { signal, receivers, graceMs, routingLagMs, secondSignal } = profiles[profile];
  return {
    schemaVersion: 1,
    verdict: "inconclusive",
    error: { message, details },
    target: {
      kind: isLocal(options) ? "process" : "container",
      name: secrets.redact(options.manifest ?? service ?? image ?? build ?? compose[0] ?? command?.join(" ") ?? ""),
      ...(source.id !== undefined && { id: source.id }),
      profile,
      receivers,
      stopSignal: options.signal ?? signal,
      graceMs: options.grace ?? graceMs,
      routingLagMs: options.routingLag ?? routingLagMs,
      secondSignal: options.secondSignal ?? secondSignal,
      dependencies: [],
    },
    ...(options.shard && { shard: { ...options.shard, targets: source.peers } }),
    rules: [],
    found: [],
    untested: [],
    notes: [],
    durationMs,
    runs: [],
  };
}

/** Tests targets in turn, since each uses all of the machine. One that cannot run does not stop the others. */
export async function checkAll(
  tester: Tester,
  targets: readonly Prepared[],
  { signal, onProgress }: Watchers,
  onResult: (result: Result) => void = () => {},
): Promise<Result[]> {
  const results: Result[] = [];
  for (const target of targets) {
    const prefix = targets.length > 1 ? `${target.source.id}: ` : "";
    const beganAt = performance.now();
    const result = await tester(target, {
      signal,
      onProgress: (progress) => onProgress({ ...progress, key: prefix + progress.key, text: prefix + progress.text }),
    }).catch((error) => {
      if (!(error instanceof RunError) || signal.aborted) throw error;
      return couldNotRun(target, error, Math.round(performance.now() - beganAt));
    });
    results.push(result);
    onResult(result);
    if (result.chaos?.interrupted) break;
  }
  return results;
}
