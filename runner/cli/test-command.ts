import type { Options } from "../api/options.ts";
import { checkAll } from "../check-all.ts";
import { prepareRun } from "../prepared.ts";
import { complain } from "./complain.ts";
import { publish, showSummary } from "./publish.ts";
import { watched } from "./watched.ts";

export async function runTest(typed: Options): Promise<number> {
  const { targets, outputs } = await prepareRun(typed);
  const results = await watched((watchers, clearProgress) =>
    checkAll(targets, watchers, (result) => {
      clearProgress();
      if (result.error && targets.length === 1) complain(result.error.message, result.error.details);
      else showSummary(result, outputs);
    }),
  );
  return publish(results, outputs);
}
