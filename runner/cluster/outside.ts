import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { gunzipSync } from "node:zlib";
import manifest from "../../package.json" with { type: "json" };
import { RunError, UsageError } from "../../suites/model/errors.ts";
import type { Result } from "../../suites/model/result.ts";
import { Cluster } from "../../targets/drivers/kubernetes/cluster/client.ts";
import { confine, NO_EGRESS, neededObjects } from "../../targets/drivers/kubernetes/cluster/confine.ts";
import { portOf } from "../../targets/drivers/kubernetes/cluster/driver.ts";
import { dispatchRunner } from "../../targets/drivers/kubernetes/cluster/runner.ts";
import { lastLines } from "../../targets/drivers/program.ts";
import type { Context, Watchers } from "../context.ts";
import { type Prepared, withContext } from "../prepared.ts";
import { workloadFor } from "../site/workload.ts";
import { type Job, type Message, packJob } from "./job.ts";

const POLICY_CAVEAT =
  "A NetworkPolicy cuts it off from other namespaces and outside hosts. Only if one of those is what it lacks, add --allow-external.";

function messageIn(line: string): Message | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

async function readResult(output: Readable, { signal, onProgress }: Context): Promise<Result> {
  const parts: string[] = [];
  const strays: string[] = [];
  try {
    for await (const line of createInterface({ input: output, signal })) {
      const message = messageIn(line);
      if (!message) strays.push(line);
      else if ("progress" in message) onProgress(message.progress);
      else if ("part" in message) parts.push(message.part);
      else if ("error" in message)
        throw new (message.isUsage ? UsageError : RunError)(message.error.message, message.error.details);
      else return JSON.parse(gunzipSync(Buffer.from(parts.join(""), "base64")).toString());
    }
  } finally {
    signal.throwIfAborted();
  }
  throw new RunError(
    "gskit's own pod ended, or its output was cut, before it gave a result.",
    lastLines(strays.join("\n")),
  );
}

/** Has gskit's own image run the test from inside the cluster, where pods and Services can be reached. */
export function checkOnCluster(prepared: Prepared, watchers: Watchers): Promise<Result> {
  return withContext(prepared, watchers, async (context) => {
    const { source, options, selection, secrets } = prepared;
    const beganAt = performance.now();
    const cluster = Cluster.named(options.cluster ?? "", `gskit-${randomBytes(4).toString("hex")}`);
    const workload = confine(workloadFor(options, context), context);
    const job: Job = {
      version: manifest.version,
      namespace: cluster.namespace,
      workload: { ...workload, configMaps: [], secrets: [] },
      port: portOf(workload, options.port ?? (options.jobStart && !workload.services.length ? "none" : undefined)),
      source: { id: source.id, flags: source.flags, peers: source.peers },
      ...{
        options,
        selection,
        secrets: secrets.all,
        notes: [...context.notes],
        caveats: options.allowExternal ? [] : [POLICY_CAVEAT],
      },
    };
    const objects = [...neededObjects(workload), ...(options.allowExternal ? [] : [NO_EGRESS])];
    context.onProgress({
      type: "activity",
      key: "cluster",
      text: `Starting gskit in the namespace ${cluster.namespace} of ${options.cluster}`,
    });
    const output = await dispatchRunner(
      cluster,
      { image: options.runnerImage, workload, objects, job: packJob(job) },
      context,
    );
    const result = await readResult(output, context).finally(() =>
      context.onProgress({ type: "activity", key: "cluster", text: `Removing the namespace ${cluster.namespace}` }),
    );
    return { ...result, durationMs: Math.round(performance.now() - beganAt) };
  });
}
