import type { Readable } from "node:stream";
import type { KubernetesObject, V1Pod, V1Role, V1RoleBinding, V1Secret } from "@kubernetes/client-node";
import { RunError } from "../../../../suites/model/errors.ts";
import type { RunContext } from "../../../../suites/model/surroundings.ts";
import type { Workload } from "../manifest.ts";
import type { Cluster } from "./client.ts";
import { createNamespace } from "./namespace.ts";
import { PodWatch, START_LABEL, statusOf } from "./pod-watch.ts";

export const RUNNER_LABEL = "gskit.dev/runner";
export const JOB_FILE = "/gskit-job/job";
const NAME = "gskit-runner";
/** Should gskit lose its power or its way to the cluster, what it left stops by itself. */
const LONGEST_RUN_S = 3600;

const RBAC = "rbac.authorization.k8s.io";

const ROLE: V1Role = {
  apiVersion: `${RBAC}/v1`,
  kind: "Role",
  metadata: { name: NAME },
  rules: [
    { apiGroups: [""], resources: ["pods"], verbs: ["create", "delete", "list", "watch"] },
    { apiGroups: [""], resources: ["pods/log"], verbs: ["get"] },
    { apiGroups: [""], resources: ["services"], verbs: ["create"] },
    { apiGroups: [""], resources: ["events"], verbs: ["list"] },
    { apiGroups: ["apps"], resources: ["deployments"], verbs: ["create", "patch", "delete"] },
  ],
};

/** It meets the restricted Pod Security Standard, and runs where the workload may. */
function runnerPod(image: string, { template: { spec } }: Workload): V1Pod {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: NAME,
      labels: { [START_LABEL]: NAME, [RUNNER_LABEL]: "true", "sidecar.istio.io/inject": "false" },
    },
    spec: {
      serviceAccountName: NAME,
      restartPolicy: "Never",
      activeDeadlineSeconds: LONGEST_RUN_S,
      imagePullSecrets: spec.imagePullSecrets ?? [],
      tolerations: spec.tolerations ?? [],
      securityContext: { runAsNonRoot: true, runAsUser: 65_532, seccompProfile: { type: "RuntimeDefault" } },
      containers: [
        {
          name: NAME,
          image,
          imagePullPolicy: "IfNotPresent",
          command: ["gskit", "in-cluster"],
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
          volumeMounts: [{ name: "job", mountPath: JOB_FILE.replace(/\/job$/, "") }],
        },
      ],
      volumes: [{ name: "job", secret: { secretName: NAME } }],
    },
  };
}

export interface Dispatch {
  readonly image: string;
  readonly workload: Workload;
  readonly objects: readonly KubernetesObject[];
  readonly job: Buffer;
}

/** Makes the namespace, and starts gskit's own image in it. Gives that pod's output. */
export async function dispatchRunner(
  cluster: Cluster,
  { image, workload, objects, job }: Dispatch,
  context: RunContext,
): Promise<Readable> {
  await createNamespace(cluster, context);
  const secret: V1Secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: NAME },
    data: { job: job.toString("base64") },
  };
  const binding: V1RoleBinding = {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name: NAME },
    roleRef: { apiGroup: RBAC, kind: "Role", name: NAME },
    subjects: [{ kind: "ServiceAccount", name: NAME, namespace: cluster.namespace }],
  };
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: NAME } };
  for (const object of [...objects, secret, account, ROLE, binding, runnerPod(image, workload)]) {
    context.signal.throwIfAborted();
    await cluster.create(object);
  }
  const watch = new PodWatch(cluster, NAME);
  const hasStarted = ([pod]: V1Pod[]): boolean => {
    const { running, terminated } = (pod && statusOf(pod, NAME)?.state) ?? {};
    if (terminated?.reason === "StartError") throw new RunError(`${image} is not gskit's image: ${terminated.message}`);
    return Boolean(running ?? terminated);
  };
  await watch
    .until(hasStarted, "gskit's own pod had not started", context.patienceMs, context.signal)
    .finally(watch.stop)
    .catch((error) => {
      throw error instanceof RunError
        ? new RunError(error.message, [
            ...error.details,
            "That is gskit's own pod. Build its Dockerfile, push the image where the cluster can pull it, and name it with --runner-image.",
          ])
        : error;
    });
  return cluster.followLog(NAME, NAME);
}
