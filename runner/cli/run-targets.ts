import { checkAll, type Tester } from "../check-all.ts";
import { clearOutputs, type Outputs } from "../outputs.ts";
import { EXIT_CODES } from "../policy.ts";
import type { Prepared } from "../prepared.ts";
import { complain } from "./complain.ts";
import { Interrupted } from "./interruption.ts";
import { publish, showSummary } from "./publish.ts";
import { watched } from "./watched.ts";

/** Tests each target, shows its summary as it ends, and writes the reports. Gives the exit code. */
export function runTargets(
  tester: Tester,
  { targets, outputs }: { targets: readonly Prepared[]; outputs: Outputs },
): Promise<number> {
  return watched(async (watchers, clearProgress) => {
    clearOutputs(outputs);
    const results = await checkAll(tester, targets, watchers, (result) => {
      clearProgress();
      if (result.error && targets.length === 1) complain(result.error.message, result.error.details);
      else showSummary(result, outputs);
    });
    const code = await publish(results, outputs);
    const { aborted, reason } = watchers.signal;
    if (aborted && !(reason instanceof Interrupted)) throw reason;
    // A run that reached its verdict keeps it, even if `head` has stopped reading.
    const wasCutShort = results.some(({ chaos }) => chaos?.interrupted);
    return wasCutShort && code !== EXIT_CODES.fail ? reason.exitCode : code;
  });
}
