import type { Result } from "../suites/model/result.ts";
import { checkHere } from "./check.ts";
import type { Watchers } from "./context.ts";
import type { Prepared } from "./prepared.ts";

/** Tests one target, wherever it is to run. The Kubernetes client is loaded only for a cluster. */
export async function checkOne(prepared: Prepared, watchers: Watchers): Promise<Result> {
  return (prepared.options.cluster ? (await import("./cluster/outside.ts")).checkOnCluster : checkHere)(
    prepared,
    watchers,
  );
}
