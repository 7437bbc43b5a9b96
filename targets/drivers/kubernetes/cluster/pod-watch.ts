import type { V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { NotReady, RunError } from "../../../../suites/model/errors.ts";
import { deferred, within } from "../../../../suites/model/waiting.ts";
import { formatDuration } from "../../../../suites/model/words.ts";
import type { Cluster } from "./client.ts";

export const START_LABEL = "gskit.dev/start";
/** Time for other pods to leave, or for an autoscaler to begin adding a node. */
const SCHEDULING_PATIENCE_MS = 10_000;
const IMAGE_TROUBLE = /^(ErrImage|ImagePull|InvalidImageName|ImageInspect)/;

export function statusOf({ status }: V1Pod, container: string): V1ContainerStatus | undefined {
  return status?.containerStatuses?.find(({ name }) => name === container);
}

/** Why a pod will never run, if that is known. */
function troubleOf({ status, spec }: V1Pod, waitedMs: number): RunError | undefined {
  const unscheduled = status?.conditions?.find(
    ({ type, reason }) => type === "PodScheduled" && reason === "Unschedulable",
  );
  if (unscheduled && waitedMs > SCHEDULING_PATIENCE_MS)
    return new NotReady(`The cluster cannot schedule the pod: ${unscheduled.message}`);
  for (const { name, state } of [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]) {
    const { reason = "", message = reason } = state?.waiting ?? {};
    const image = [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])].find(
      (each) => each.name === name,
    )?.image;
    if (IMAGE_TROUBLE.test(reason)) return new RunError(`The cluster cannot pull the image ${image}: ${message}`);
    if (/Error$|CrashLoop/.test(reason))
      return new RunError(`The cluster cannot start the container ${name}: ${message}`);
  }
  const failed = status?.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  if (failed)
    return new RunError(`The init container ${failed.name} exited with status ${failed.state?.terminated?.exitCode}.`);
  const neverRan =
    status?.phase === "Failed" && !status.containerStatuses?.some(({ state }) => state?.terminated?.startedAt);
  return neverRan ? new NotReady(`The node turned the pod down: ${status.message ?? status.reason}`) : undefined;
}

/** The pods of one start, as they are now. */
export class PodWatch {
  readonly pods: Map<string, V1Pod> = new Map();
  readonly stop: () => void;
  #changed = deferred();
  #error: RunError | undefined;
  #isStopped = false;

  constructor(cluster: Cluster, id: string, onPod: (pod: V1Pod, isGone: boolean) => void = () => {}) {
    const stop = cluster.watchPods<V1Pod>(
      `${START_LABEL}=${id}`,
      (pod, isGone) => {
        const name = pod.metadata?.name ?? "";
        if (isGone) this.pods.delete(name);
        else this.pods.set(name, pod);
        onPod(pod, isGone);
        this.#changed.resolve();
      },
      (error) => {
        this.#error = error;
      },
    );
    this.stop = () => {
      this.#isStopped = true;
      this.#changed.resolve();
      stop();
    };
  }

  /** Waits for something to hold of the pods, and gives up on one that never will run. Undefined if it is stopped first. */
  async until<T>(
    look: (pods: V1Pod[]) => T | undefined | false,
    what: string,
    limitMs: number,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    const beganAt = performance.now();
    while (!this.#isStopped) {
      signal.throwIfAborted();
      const pods = [...this.pods.values()];
      const waitedMs = performance.now() - beganAt;
      const trouble =
        this.#error ??
        pods.map((pod) => (pod.metadata?.deletionTimestamp ? undefined : troubleOf(pod, waitedMs))).find(Boolean);
      if (trouble) throw trouble;
      const found = look(pods);
      if (found) return found;
      if (waitedMs > limitMs) throw new NotReady(`After ${formatDuration(limitMs)} (--ready-timeout), ${what}.`);
      this.#changed = deferred();
      await within(250, this.#changed.promise);
    }
    return undefined;
  }
}
