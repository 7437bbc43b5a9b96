import type { Result } from "../../suites/model/result.ts";
import { checkAll, type Tester } from "../check-all.ts";
import { checkOne } from "../check-one.ts";
import type { Watchers } from "../context.ts";
import { clearOutputs, type Outputs, writeOutputs } from "../outputs.ts";
import type { Prepared } from "../prepared.ts";
import type { CheckOptions } from "./check-options.ts";
import type { Options } from "./options.ts";

/** The command's options, and what only code can give. */
export function splitOptions({ signal, stopSignal, onProgress, ...rest }: CheckOptions = {}): {
  options: Options;
  watchers: Watchers;
} {
  return {
    options: { ...rest, signal: stopSignal ?? (typeof signal === "string" ? signal : undefined) },
    watchers: {
      signal: typeof signal === "object" ? signal : new AbortController().signal,
      onProgress: onProgress ?? (() => {}),
    },
  };
}

export async function writeOrWarn(outputs: Outputs, results: readonly Result[]): Promise<void> {
  for (const problem of await writeOutputs(outputs, results)) process.emitWarning(problem);
}

export async function runPrepared(
  targets: readonly Prepared[],
  outputs: Outputs,
  watchers: Watchers,
  tester: Tester = checkOne,
): Promise<Result[]> {
  watchers.signal.throwIfAborted();
  clearOutputs(outputs);
  const results = await checkAll(tester, targets, watchers);
  await writeOrWarn(outputs, results);
  return results;
}
