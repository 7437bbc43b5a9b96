import type { V1Container, V1LifecycleHandler, V1Probe } from "@kubernetes/client-node";
import type { ImageInspectInfo } from "dockerode";
import { UsageError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import type { Action } from "../container/action.ts";
import type { Attachment, Blueprint } from "../container/blueprint.ts";
import { NO_OUTSIDE_NAMES } from "../container/isolation.ts";
import { deploymentOf, graceMsOf, hookSleepMs, portNumber, portsOf } from "./adapt.ts";
import { environmentOf, expand, quantity } from "./environment.ts";
import { containerOf, type Workload } from "./manifest.ts";
import { mountsOf } from "./volumes.ts";

/** Keys that are reproduced, or that only say where and when a pod runs. Any other is named. */
const COVERED = {
  pod: "containers initContainers volumes terminationGracePeriodSeconds shareProcessNamespace securityContext hostNetwork hostPID hostIPC hostAliases hostname os restartPolicy imagePullSecrets nodeSelector nodeName affinity tolerations topologySpreadConstraints priorityClassName priority schedulerName",
  container:
    "name image imagePullPolicy command args workingDir env envFrom ports resources volumeMounts lifecycle readinessProbe startupProbe securityContext terminationMessagePath terminationMessagePolicy",
  security: "runAsUser runAsGroup runAsNonRoot privileged capabilities allowPrivilegeEscalation",
};
/** How far past the routing lag a sleep is waited out. */
const SLEEP_MARGIN_MS = 1000;

export interface Playing {
  readonly image: ImageInspectInfo;
  readonly networks: readonly Attachment[];
  readonly port: number | undefined;
  readonly routingLagMs: number;
  readonly allowExternal: boolean;
}

function actionOf(container: V1Container, handler: (V1LifecycleHandler & V1Probe) | undefined): Action[] {
  const { exec, httpGet, sleep } = handler ?? {};
  if (exec) return [{ exec: { Cmd: (exec.command ?? []).map(String) } }];
  if (sleep) return [{ sleepMs: 1000 * sleep.seconds }];
  if (!httpGet) return [];
  const port = portNumber(container, httpGet.port);
  if (!port) throw new UsageError(`The container ${container.name} has no port named ${httpGet.port}.`);
  const headers = Object.fromEntries((httpGet.httpHeaders ?? []).map(({ name, value }) => [name, value]));
  return [
    {
      http: {
        port,
        path: (httpGet.path ?? "/").replace(/^\/?/, "/"),
        isSecure: httpGet.scheme === "HTTPS",
        headers: { "user-agent": "kube-probe/1", ...headers },
      },
    },
  ];
}

/** A hook that only sleeps has shown all that it can once routing has caught up. The rest is counted, not waited for. */
function preStopOf(workload: Workload, routingLagMs: number): Pick<Blueprint, "preStop" | "hookBudget"> {
  const container = containerOf(workload);
  const graceMs = graceMsOf(workload);
  const actions = graceMs === 0 ? [] : actionOf(container, container.lifecycle?.preStop);
  const sleepMs = hookSleepMs(container) ?? 0;
  const seconds = Math.ceil((routingLagMs + SLEEP_MARGIN_MS) / 1000);
  const skippedMs = Math.max(0, Math.min(sleepMs, graceMs) - 1000 * seconds);
  const shortened = (action: Action): Action =>
    "exec" in action
      ? {
          exec: {
            Cmd: action.exec.Cmd?.map((word, index, all) =>
              index === all.length - 1 ? word.replace(/[\d.]+s?\s*$/, String(seconds)) : word,
            ),
          },
        }
      : { sleepMs: 1000 * seconds };
  // One that overruns the grace period is left to do so.
  return {
    preStop: skippedMs > 0 && sleepMs <= graceMs ? actions.map(shortened) : actions,
    hookBudget: { graceMs, skippedMs },
  };
}

function gapsOf(workload: Workload): string[] {
  const { spec } = workload.template;
  const container = containerOf(workload);
  const others = (object: object | undefined, covered: string): string[] =>
    Object.entries(object ?? {}).flatMap(([key, value]) =>
      value && !covered.split(" ").includes(key) && JSON.stringify(value) !== "{}" ? [key] : [],
    );
  return [
    ...[...(spec.initContainers ?? []), ...spec.containers].flatMap(({ name }) =>
      name === container.name ? [] : [`the container ${name}`],
    ),
    ...others(spec, COVERED.pod),
    ...others(container, COVERED.container),
    ...others({ ...spec.securityContext, ...container.securityContext }, COVERED.security),
    ...(["preStop", "postStart"] as const).flatMap((name) =>
      container.lifecycle?.[name]?.tcpSocket ? [`${name}.tcpSocket, which Kubernetes does not run either`] : [],
    ),
    ...(["readinessProbe", "startupProbe"] as const).flatMap((name) => (container[name]?.grpc ? [`${name}.grpc`] : [])),
  ];
}

/** How to start a workload's container on a plain engine, as the kubelet would. */
export function playKubelet(
  workload: Workload,
  { image, networks, port, routingLagMs, allowExternal }: Playing,
  context: RunContext,
): Blueprint {
  const { spec } = workload.template;
  const container = containerOf(workload);
  const { command, args, resources, lifecycle, startupProbe, readinessProbe } = container;
  const { variables, guessed } = environmentOf(workload, container);
  const { files, tmpfs, binds, gaps } = mountsOf(workload, container);
  const { runAsUser, runAsGroup, privileged, capabilities, allowPrivilegeEscalation } = {
    ...spec.securityContext,
    ...container.securityContext,
  };
  const unmatched = [...gapsOf(workload), ...gaps, ...guessed.map((name) => `the value of ${name}`)];
  if (unmatched.length > 0) context.note(`Not reproduced: ${unmatched.join("; ")}.`);

  const [cpus, memory] = [quantity(resources?.limits?.cpu), quantity(resources?.limits?.memory)];
  const user = runAsUser ?? (runAsGroup === undefined ? undefined : image.Config?.User?.split(":")[0] || 0);
  return {
    name: `${workload.kind.toLowerCase()}/${workload.name}`,
    image,
    config: {
      Image: image.Id,
      Env: [...variables].map(([name, value]) => `${name}=${value}`),
      // A command discards the image's CMD as well as its ENTRYPOINT.
      ...(command?.length && { Entrypoint: command.map((word) => expand(word, variables)), Cmd: [] }),
      ...(args?.length && { Cmd: args.map((word) => expand(word, variables)) }),
      ...(user !== undefined && { User: runAsGroup === undefined ? String(user) : `${user}:${runAsGroup}` }),
      WorkingDir: container.workingDir ?? "",
      Hostname: spec.hostname ?? "",
      HostConfig: {
        // In a shared namespace the server is not PID 1, and still gets the signal itself. An init gives the same.
        Init: spec.shareProcessNamespace ?? false,
        Tmpfs: tmpfs,
        Binds: binds,
        Privileged: privileged ?? false,
        CapAdd: capabilities?.add ?? [],
        CapDrop: capabilities?.drop ?? [],
        SecurityOpt: allowPrivilegeEscalation === false ? ["no-new-privileges"] : [],
        ExtraHosts: (spec.hostAliases ?? []).flatMap(({ ip, hostnames = [] }) =>
          hostnames.map((name) => `${name}:${ip}`),
        ),
        ...(spec.hostPID && { PidMode: "host" }),
        ...(spec.hostIPC && { IpcMode: "host" }),
        ...(cpus && { NanoCpus: Math.round(cpus * 1e9) }),
        ...(memory && { Memory: Math.round(memory), MemorySwap: Math.round(memory) }),
        ...(!allowExternal && NO_OUTSIDE_NAMES),
      },
    },
    networks: spec.hostNetwork ? [{ name: "host" }] : networks,
    ports: portsOf(workload).slice(0, 1),
    deployment: deploymentOf(workload, port),
    files,
    health: [startupProbe, readinessProbe].flatMap((probe) => actionOf(container, probe)),
    postStart: actionOf(container, lifecycle?.postStart),
    ...preStopOf(workload, routingLagMs),
  };
}
