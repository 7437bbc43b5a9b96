import type { V1Pod } from "@kubernetes/client-node";
import { RunError } from "../../../../suites/model/errors.ts";
import type { Recorder } from "../../../../suites/model/events.ts";
import { LEAST_GRACE_MS } from "../../../../suites/model/profiles.ts";
import { SIGKILL_STATUS } from "../../../../suites/model/stop.ts";
import type { Output, RunContext } from "../../../../suites/model/surroundings.ts";
import type { Address, Target } from "../../../../suites/model/target.ts";
import { undoingOnFailure } from "../../../../suites/model/undo.ts";
import { deferred, within } from "../../../../suites/model/waiting.ts";
import { logSink } from "../../log-sink.ts";
import { graceMsOf, hookSleepMs } from "../adapt.ts";
import { containerOf, type Workload } from "../manifest.ts";
import type { Cluster } from "./client.ts";
import { PodWatch, START_LABEL, statusOf } from "./pod-watch.ts";

/** The kubelet notices an exit when it next lists its containers, once a second, and then tells the API server. */
const EXIT_REPORT_LAG_MS = 2000;
export const STOP_SLACK_MS = 60_000;

export interface PodLaunch {
  readonly cluster: Cluster;
  readonly workload: Workload;
  readonly id: string;
  readonly port: number | undefined;
  readonly context: RunContext;
}

/** What a target on a cluster cannot do: its processes are on another machine, behind the kubelet. */
export abstract class ClusterTarget
  implements Omit<Target, "exited" | "addresses" | "signal" | "dispose" | "checkHealth">
{
  async describeListeners(): Promise<string> {
    return "";
  }

  async processes(): Promise<[]> {
    return [];
  }

  async signalInside(): Promise<boolean> {
    return false;
  }

  async run(): Promise<never> {
    throw new RunError("Commands cannot be run in a pod.");
  }

  async setFrozen(): Promise<never> {
    throw new RunError("A pod cannot be frozen.");
  }
}

/** One pod. Its signal is its deletion, and the kubelet does the rest. */
export class PodTarget extends ClusterTarget implements Target {
  readonly ownStop: NonNullable<Target["ownStop"]>;
  readonly #exited = deferred();
  readonly exited: Promise<void> = this.#exited.promise;
  readonly #launch: PodLaunch;
  readonly #record: Recorder;
  readonly #watch: PodWatch;
  readonly #pod: V1Pod;
  #deletedAt: number | undefined;
  #changedAt = 0;
  #hasExited = false;
  #host = "";
  #logsEnded: Promise<unknown> = Promise.resolve();

  static async start(launch: PodLaunch, record: Recorder): Promise<PodTarget> {
    const target = new PodTarget(launch, record);
    await undoingOnFailure(
      () => target.#boot(),
      () => target.dispose(),
    );
    return target;
  }

  private constructor(launch: PodLaunch, record: Recorder) {
    super();
    const { cluster, workload, id } = launch;
    const { metadata, spec } = workload.template;
    const graceMs = graceMsOf(workload);
    this.ownStop = {
      hookMs: Math.min(graceMs, hookSleepMs(containerOf(workload)) ?? 0),
      limitMs: graceMs + STOP_SLACK_MS,
    };
    this.#launch = launch;
    this.#record = record;
    this.#pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { ...metadata, name: id, labels: { ...metadata?.labels, [START_LABEL]: id } },
      spec: { ...spec, restartPolicy: "Never" },
    };
    this.#watch = new PodWatch(cluster, id, (pod, isGone) => this.#notice(pod, isGone));
  }

  async #boot(): Promise<void> {
    const { cluster, workload, id, context } = this.#launch;
    await cluster.create(this.#pod);
    const hasStarted = ([pod]: V1Pod[]): string | undefined | false => {
      const { running, terminated } = (pod && statusOf(pod, workload.containerName)?.state) ?? {};
      return terminated ? "exited" : running && pod?.status?.podIP;
    };
    this.#host =
      (await this.#watch.until(hasStarted, "its pod had not started", context.patienceMs, context.signal)) ?? "";
    const sink = (await cluster.followLog(id, workload.containerName)).pipe(logSink("stdout", this.#record));
    this.#logsEnded = new Promise((resolve) => sink.on("finish", resolve));
  }

  #notice(pod: V1Pod, isGone: boolean): void {
    const { workload } = this.#launch;
    this.#changedAt = performance.now();
    const { exitCode: status = SIGKILL_STATUS, reason } =
      statusOf(pod, workload.containerName)?.state?.terminated ?? {};
    if (this.#hasExited || (reason === undefined && !isGone)) return;
    this.#hasExited = true;
    // The earliest that the kubelet can have sent SIGKILL. After a hook that overran, it is two seconds later.
    const killAt = (this.#deletedAt ?? Infinity) + Math.max(LEAST_GRACE_MS, graceMsOf(workload));
    if (status === SIGKILL_STATUS && reason !== "OOMKilled" && performance.now() >= killAt)
      this.#record({ type: "grace-expired" }, killAt);
    this.#record({ type: "exit", status, lagMs: EXIT_REPORT_LAG_MS });
    this.#exited.resolve();
  }

  async addresses(): Promise<Address[]> {
    const { port } = this.#launch;
    return port && !this.#hasExited ? [{ host: this.#host, port, servicePort: port, origin: "given" }] : [];
  }

  /** It shows none. But this is asked when it should settle, and a kubelet that is still busy with a pod is slow to stop it. */
  override async processes(): Promise<[]> {
    for (
      let looks = 0;
      looks < 4 && !this.#hasExited && performance.now() < this.#changedAt + EXIT_REPORT_LAG_MS;
      looks++
    )
      await within(this.#changedAt + EXIT_REPORT_LAG_MS - performance.now(), this.exited);
    return [];
  }

  async checkHealth(): Promise<Output> {
    const isReady = [...this.#watch.pods.values()].some(
      (pod) => statusOf(pod, this.#launch.workload.containerName)?.ready,
    );
    return { status: isReady ? 0 : 1, stdout: isReady ? "" : "the kubelet does not find it ready", stderr: "" };
  }

  async signal(): Promise<void> {
    this.#deletedAt = performance.now();
    await this.#launch.cluster.remove(this.#pod);
  }

  async dispose(): Promise<void> {
    if (this.#hasExited) await within(EXIT_REPORT_LAG_MS, this.#logsEnded);
    this.#watch.stop();
    await this.#launch.cluster.remove(this.#pod, 0);
  }
}
