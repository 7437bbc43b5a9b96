import type { V1Deployment, V1Pod, V1Service } from "@kubernetes/client-node";
import type { Recorder } from "../../../../suites/model/events.ts";
import type { Output } from "../../../../suites/model/surroundings.ts";
import type { Address, Target } from "../../../../suites/model/target.ts";
import { undoingOnFailure } from "../../../../suites/model/undo.ts";
import { deferred } from "../../../../suites/model/waiting.ts";
import { graceMsOf } from "../adapt.ts";
import { ClusterTarget, type PodLaunch, STOP_SLACK_MS } from "./pod-target.ts";
import { PodWatch, START_LABEL } from "./pod-watch.ts";

/** Each that is replaced is one more chance for routing to lag. */
const REPLICAS = 3;
const REVISION = "gskit.dev/revision";

function isServing({ metadata, status }: V1Pod): boolean {
  return (
    !metadata?.deletionTimestamp &&
    Boolean(status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True"))
  );
}

/** A Deployment behind a Service of its own. Its signal is a rolling update, and it exits when the last old pod has gone. */
export class RolloutTarget extends ClusterTarget implements Target {
  readonly ownStop: NonNullable<Target["ownStop"]>;
  readonly #signalled = deferred();
  readonly exited: Promise<void>;
  readonly #launch: PodLaunch;
  readonly #watch: PodWatch;
  readonly #deployment: V1Deployment;
  #host = "";

  static async start(launch: PodLaunch, record: Recorder): Promise<RolloutTarget> {
    const target = new RolloutTarget(launch, record);
    await undoingOnFailure(
      () => target.#boot(),
      () => target.dispose(),
    );
    return target;
  }

  private constructor(launch: PodLaunch, record: Recorder) {
    super();
    const { cluster, workload, id, port = 0, context } = launch;
    const { metadata, spec } = workload.template;
    const limitMs = REPLICAS * context.patienceMs + graceMsOf(workload) + STOP_SLACK_MS;
    // Without a probe, new pods would lose requests too, which is no fault of the stop.
    const containers = spec.containers.map((each) =>
      each.name === workload.containerName
        ? { readinessProbe: { tcpSocket: { port }, periodSeconds: 1 }, ...each }
        : each,
    );
    const selector = { [START_LABEL]: id };
    this.ownStop = { hookMs: 0, limitMs };
    this.#launch = launch;
    this.#watch = new PodWatch(cluster, id);
    this.#deployment = {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: id },
      spec: {
        replicas: REPLICAS,
        selector: { matchLabels: selector },
        strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
        template: {
          metadata: { ...metadata, labels: { ...metadata?.labels, ...selector } },
          spec: { ...spec, containers, restartPolicy: "Always" },
        },
      },
    };
    const isDone = (pods: V1Pod[]): boolean =>
      pods.length === REPLICAS && pods.every((pod) => isServing(pod) && pod.metadata?.annotations?.[REVISION]);
    this.exited = this.#signalled.promise
      .then(() => this.#watch.until(isDone, "the rolling update had not finished", limitMs, context.signal))
      .then(() => record({ type: "exit", status: 0 }));
  }

  async #boot(): Promise<void> {
    const { cluster, id, port = 0, context } = this.#launch;
    const service: V1Service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: id },
      spec: { selector: { [START_LABEL]: id }, ports: [{ port }] },
    };
    const [created] = await Promise.all([cluster.create(service), cluster.create(this.#deployment)]);
    this.#host = created.spec?.clusterIP ?? "";
    await this.#watch.until(
      (pods) => pods.filter(isServing).length === REPLICAS,
      `its ${REPLICAS} pods were not all ready`,
      context.patienceMs,
      context.signal,
    );
  }

  async addresses(): Promise<Address[]> {
    const { port = 0 } = this.#launch;
    return [{ host: this.#host, port, servicePort: port, origin: "given" }];
  }

  async checkHealth(): Promise<Output> {
    return { status: 0, stdout: "", stderr: "" };
  }

  async signal(): Promise<void> {
    const { apiVersion, kind, metadata } = this.#deployment;
    await this.#launch.cluster.patch({
      apiVersion,
      kind,
      metadata,
      spec: { template: { metadata: { annotations: { [REVISION]: "2" } } } },
    });
    this.#signalled.resolve();
  }

  async dispose(): Promise<void> {
    this.#watch.stop();
    await this.#launch.cluster.remove(this.#deployment);
  }
}
