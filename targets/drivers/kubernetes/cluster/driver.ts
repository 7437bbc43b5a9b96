import { randomBytes } from "node:crypto";
import type { CoreV1Event } from "@kubernetes/client-node";
import { RunError, UsageError } from "../../../../suites/model/errors.ts";
import type { Recorder } from "../../../../suites/model/events.ts";
import type { TargetInfo } from "../../../../suites/model/result.ts";
import type { RunContext } from "../../../../suites/model/surroundings.ts";
import type { Deployment, Driver, Target } from "../../../../suites/model/target.ts";
import { linuxSignalNumber } from "../../signals.ts";
import { deploymentOf, portNumber, portsOf } from "../adapt.ts";
import { containerOf, type Workload } from "../manifest.ts";
import type { Cluster } from "./client.ts";
import { type PodLaunch, PodTarget } from "./pod-target.ts";
import { RolloutTarget } from "./rollout-target.ts";

const SIDE_BY_SIDE = 6;

/** With no engine to ask what it listens on, the manifest or the user has to say. */
export function portOf(workload: Workload, given: number | "none" | undefined): number | undefined {
  const container = containerOf(workload);
  const { httpGet, tcpSocket, grpc } = container.readinessProbe ?? {};
  const port = given ?? portsOf(workload)[0] ?? portNumber(container, (httpGet ?? tcpSocket ?? grpc)?.port);
  if (port === undefined)
    throw new UsageError(
      `The container ${container.name} declares no port. Name it with --port, which is \`none\` for a worker.`,
    );
  return port === "none" ? undefined : port;
}

/** Starts pods, from inside their cluster. */
export class PodDriver implements Driver {
  readonly info: TargetInfo;
  /** The image is on the nodes, so its STOPSIGNAL is not known here. The kubelet honours it all the same. */
  readonly stopSignal: undefined;
  readonly deployment: Deployment;
  readonly can: Driver["can"] = { freeze: false, limitCpu: false };
  readonly signalNumber: Driver["signalNumber"] = linuxSignalNumber;
  readonly #launch: Omit<PodLaunch, "id">;

  constructor(cluster: Cluster, workload: Workload, port: number | undefined, context: RunContext) {
    this.info = { kind: "pod", name: `${workload.kind.toLowerCase()}/${workload.name}` };
    const { readinessProbe, startupProbe } = containerOf(workload);
    this.deployment = { ...deploymentOf(workload, port), checksHealth: Boolean(readinessProbe ?? startupProbe) };
    this.#launch = { cluster, workload, port, context };
  }

  #next(): PodLaunch {
    return { ...this.#launch, id: `target-${randomBytes(4).toString("hex")}` };
  }

  start(record: Recorder): Promise<Target> {
    return PodTarget.start(this.#next(), record);
  }

  startRollout(record: Recorder): Promise<Target> {
    return RolloutTarget.start(this.#next(), record);
  }

  /** The kubelet tells of a hook that failed only in an event. */
  async hookProblem(): Promise<string | undefined> {
    const events = await this.#launch.cluster.list<CoreV1Event>("Event");
    return events.find(({ reason }) => reason === "FailedPreStopHook")?.message;
  }

  async runTask(): Promise<never> {
    throw new RunError("Tasks cannot be run on a cluster.");
  }

  adopt(): void {}

  runsSideBySide(): boolean {
    return !this.#launch.workload.template.spec.hostNetwork;
  }

  capacity(): number {
    return SIDE_BY_SIDE;
  }
}
