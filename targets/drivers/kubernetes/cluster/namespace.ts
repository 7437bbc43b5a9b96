import { setTimeout as sleep } from "node:timers/promises";
import type { V1Namespace, V1Pod } from "@kubernetes/client-node";
import type { RunContext } from "../../../../suites/model/surroundings.ts";
import { Guard } from "../../guard.ts";
import type { Cluster } from "./client.ts";

const REMOVAL_LIMIT_MS = 30_000;

function namespaceOf(cluster: Cluster): V1Namespace {
  return {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: cluster.namespace, labels: { "app.kubernetes.io/managed-by": "gskit" } },
  };
}

async function killPods(cluster: Cluster): Promise<void> {
  const names = (await cluster.list<V1Pod>("Pod")).map(({ metadata }) => metadata?.name ?? "");
  await Promise.all(names.map((name) => cluster.remove({ apiVersion: "v1", kind: "Pod", metadata: { name } }, 0)));
}

export async function removeNamespace(cluster: Cluster): Promise<void> {
  const namespace = namespaceOf(cluster);
  await cluster.remove(namespace);
  // Pods that are only test copies need not sit out their grace periods. Without the right to, they just take longer.
  await Promise.allSettled([killPods(cluster)]);
  const until = performance.now() + REMOVAL_LIMIT_MS;
  while (performance.now() < until && (await cluster.read(namespace).catch(() => undefined))) await sleep(250);
}

/** Makes the run's namespace, which goes when the run ends, however it ends. */
export async function createNamespace(cluster: Cluster, { defer }: RunContext): Promise<void> {
  const guard = new Guard({ namespace: cluster.namespace, context: cluster.context });
  defer(() => guard.after(() => removeNamespace(cluster)));
  await cluster.create(namespaceOf(cluster));
}
