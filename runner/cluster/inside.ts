import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import manifest from "../../package.json" with { type: "json" };
import { GskitError, messageOf, RunError, UsageError } from "../../suites/model/errors.ts";
import type { Result } from "../../suites/model/result.ts";
import { Cluster } from "../../targets/drivers/kubernetes/cluster/client.ts";
import { PodDriver } from "../../targets/drivers/kubernetes/cluster/driver.ts";
import { JOB_FILE } from "../../targets/drivers/kubernetes/cluster/runner.ts";
import { checkHere } from "../check.ts";
import { Secrets } from "../options/secrets.ts";
import type { Prepared } from "../prepared.ts";
import { type Job, type Message, unpackJob } from "./job.ts";

const PART_LENGTH = 8000;

function say(message: Message): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function run(job: Job): Promise<Result> {
  if (job.version !== manifest.version)
    throw new RunError(`--runner-image holds gskit ${manifest.version}, and this is ${job.version}. Build it again.`);
  const secrets = new Secrets();
  secrets.add(job.secrets);
  let driver: PodDriver | undefined;
  const prepared: Prepared = {
    source: { ...job.source, texts: {}, layers: [], folder: ".", substituted: [], locate: (error) => error },
    options: job.options,
    selection: job.selection,
    secrets,
    async openSite(context) {
      job.notes.forEach(context.note);
      job.caveats.forEach(context.caveat);
      const pods = new PodDriver(Cluster.fromInside(job.namespace), job.workload, job.port, context);
      driver = pods;
      return {
        driver: pods,
        surroundings: { dependencies: [], runHere: () => pods.runTask(), runTask: () => pods.runTask() },
      };
    },
  };
  const result = await checkHere(
    { ...prepared, options: { ...job.options, port: job.port ?? "none" } },
    { signal: new AbortController().signal, onProgress: (progress) => say({ progress }) },
  );
  const problem = await driver?.hookProblem();
  return problem ? { ...result, notes: [...result.notes, secrets.redact(`The kubelet reported: ${problem}`)] } : result;
}

/** What gskit's own pod does: runs the job that it was given, and writes the result to its log. */
export async function runInCluster(): Promise<void> {
  try {
    const packed = gzipSync(JSON.stringify(await run(unpackJob(readFileSync(JOB_FILE))))).toString("base64");
    for (let at = 0; at < packed.length; at += PART_LENGTH) say({ part: packed.slice(at, at + PART_LENGTH) });
    say({ end: true });
  } catch (error) {
    say({
      error: { message: messageOf(error), details: error instanceof GskitError ? error.details : [] },
      isUsage: error instanceof UsageError,
    });
  }
}
