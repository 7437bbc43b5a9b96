import type { KubernetesObject, V1Container, V1NetworkPolicy, V1Probe, V1Volume } from "@kubernetes/client-node";
import type { RunContext } from "../../../../suites/model/surroundings.ts";
import { dataOf } from "../data.ts";
import type { Workload } from "../manifest.ts";
import { RUNNER_LABEL } from "./runner.ts";

/** They name things in the workload's own namespace, or would keep its copies from running side by side. */
const LEFT_OUT = [
  "serviceAccountName",
  "serviceAccount",
  "topologySpreadConstraints",
  "priorityClassName",
  "priority",
  "readinessGates",
  "resourceClaims",
  "subdomain",
] as const;
const SELF_CONTAINED = ["name", "emptyDir", "configMap", "secret", "projected", "downwardAPI", "hostPath"];

function confineVolume(workload: Workload, volume: V1Volume, gaps: string[]): V1Volume {
  const { name, configMap, secret } = volume;
  const isAbsent =
    (configMap && !dataOf(workload, "ConfigMap", configMap.name)) ||
    (secret && !dataOf(workload, "Secret", secret.secretName));
  if (!isAbsent && Object.keys(volume).every((key) => SELF_CONTAINED.includes(key))) return volume;
  gaps.push(`the contents of the volume ${name}`);
  return { name, emptyDir: {} };
}

/** Probes only delay a test by waiting, so they start at once and come often. They allow as long as they did. */
function hurried(
  { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3, ...probe }: V1Probe,
  isStartup: boolean,
): V1Probe {
  return {
    ...probe,
    periodSeconds: 1,
    failureThreshold: (isStartup ? initialDelaySeconds : 0) + periodSeconds * failureThreshold,
  };
}

function confineContainer({ ports, readinessProbe, startupProbe, ...container }: V1Container): V1Container {
  return {
    ...container,
    ports: (ports ?? []).map(({ hostPort: _hostPort, ...port }) => port),
    ...(readinessProbe && { readinessProbe: hurried(readinessProbe, false) }),
    ...(startupProbe && { startupProbe: hurried(startupProbe, true) }),
  };
}

/** The workload as it runs in gskit's namespace, where nothing else of its own is. */
export function confine(workload: Workload, context: RunContext): Workload {
  const { affinity, imagePullSecrets = [], ...spec } = workload.template.spec;
  const gaps: string[] = [
    ...LEFT_OUT.filter((key) => spec[key]),
    ...((affinity?.podAffinity ?? affinity?.podAntiAffinity) ? ["pod affinity"] : []),
  ];
  const pullSecrets = imagePullSecrets.filter(
    ({ name }) => dataOf(workload, "Secret", name) ?? !gaps.push(`the pull secret ${name}, which is not in the input`),
  );
  const confined = {
    ...spec,
    ...Object.fromEntries(LEFT_OUT.map((key) => [key, undefined])),
    ...(affinity?.nodeAffinity && { affinity: { nodeAffinity: affinity.nodeAffinity } }),
    automountServiceAccountToken: false,
    imagePullSecrets: pullSecrets,
    containers: spec.containers.map(confineContainer),
    volumes: (spec.volumes ?? []).map((volume) => confineVolume(workload, volume, gaps)),
  };
  if (gaps.length > 0) context.note(`Not reproduced: ${gaps.join("; ")}.`);
  return { ...workload, template: { ...workload.template, spec: confined } };
}

/** The ConfigMaps and Secrets of the input that the pod names, with none of their own labels or owners. */
export function neededObjects({ template, configMaps, secrets }: Workload): KubernetesObject[] {
  const text = JSON.stringify(template.spec);
  return [...configMaps, ...secrets]
    .filter(({ metadata }) =>
      ["name", "secretName"].some((key) => text.includes(`"${key}":${JSON.stringify(metadata?.name)}`)),
    )
    .map(({ metadata, ...object }) => ({ ...object, apiVersion: "v1", metadata: { name: metadata?.name ?? "" } }));
}

/** The target may reach only its own namespace, where the network enforces policies. */
export const NO_EGRESS: V1NetworkPolicy = {
  apiVersion: "networking.k8s.io/v1",
  kind: "NetworkPolicy",
  metadata: { name: "no-egress" },
  spec: {
    podSelector: { matchExpressions: [{ key: RUNNER_LABEL, operator: "DoesNotExist" }] },
    policyTypes: ["Egress"],
    egress: [{ to: [{ podSelector: {} }] }],
  },
};
