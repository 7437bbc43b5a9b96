import type { V1Container, V1EnvVarSource } from "@kubernetes/client-node";
import { dataOf } from "./data.ts";
import type { Workload } from "./manifest.ts";

const UNITS: Readonly<Record<string, number>> = {
  "": 1,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** Such as `500m` or `256Mi`. */
export function quantity(text: string | number | undefined): number | undefined {
  const [, amount, unit = ""] = /^([\d.]+(?:e\d+)?)([a-zA-Z]*)$/.exec(String(text)) ?? [];
  return Number(amount) * (UNITS[unit] ?? Number.NaN) || undefined;
}

/** `$(NAME)` is replaced if it is known, and `$$` is a `$`. */
export function expand(text: string, known: ReadonlyMap<string, string>): string {
  return String(text).replace(/\$\$|\$\(([^)]*)\)/g, (whole, name?: string) =>
    name === undefined ? "$" : (known.get(name) ?? whole),
  );
}

function fieldOf({ name, namespace, template }: Workload, path: string): string | undefined {
  const [, part, key = ""] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path) ?? [];
  if (part) return template.metadata?.[part as "labels" | "annotations"]?.[key] ?? "";
  const fields: Record<string, string> = {
    "metadata.name": `${name}-0`,
    "metadata.namespace": namespace,
    "metadata.uid": "00000000-0000-4000-8000-000000000000",
    "spec.nodeName": "gskit",
    "spec.serviceAccountName": template.spec.serviceAccountName ?? "default",
    // Not known before the start. A server that binds to this still gets its traffic.
    "status.podIP": "0.0.0.0",
    "status.hostIP": "127.0.0.1",
  };
  return fields[path.replace(/IPs$/, "IP")];
}

function resolveValue(
  workload: Workload,
  { resources }: V1Container,
  { configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef }: V1EnvVarSource,
): string | undefined {
  const ref = secretKeyRef ?? configMapKeyRef;
  if (ref)
    return dataOf(workload, secretKeyRef ? "Secret" : "ConfigMap", ref.name)
      ?.get(ref.key)
      ?.toString();
  if (fieldRef) return fieldOf(workload, fieldRef.fieldPath);
  const [kind, name = ""] = resourceFieldRef?.resource.split(".") ?? [];
  const amount = quantity(resources?.[kind as "limits" | "requests"]?.[name]);
  return amount === undefined ? undefined : String(Math.ceil(amount / (quantity(resourceFieldRef?.divisor) ?? 1)));
}

/** A container's variables as the kubelet works them out, and the names of those that only a real pod could know. */
export function environmentOf(
  workload: Workload,
  container: V1Container,
): { variables: Map<string, string>; guessed: string[] } {
  const variables = new Map<string, string>();
  for (const { prefix = "", secretRef, configMapRef } of container.envFrom ?? []) {
    const data = dataOf(workload, secretRef ? "Secret" : "ConfigMap", (secretRef ?? configMapRef)?.name);
    for (const [key, value] of data ?? []) variables.set(prefix + key, value.toString());
  }
  const guessed: string[] = [];
  for (const { name, value, valueFrom } of container.env ?? []) {
    const text = valueFrom ? resolveValue(workload, container, valueFrom) : expand(value ?? "", variables);
    if (text !== undefined) variables.set(name, text);
    if (
      /^(status\.|spec\.nodeName)/.test(valueFrom?.fieldRef?.fieldPath ?? "") ||
      (valueFrom?.resourceFieldRef && text === undefined)
    )
      guessed.push(name);
  }
  return { variables, guessed };
}
