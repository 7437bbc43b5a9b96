import type { V1Container, V1EnvVar } from "@kubernetes/client-node";
import { UsageError } from "../../../suites/model/errors.ts";
import { LEAST_GRACE_MS } from "../../../suites/model/profiles.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import type { Deployment } from "../../../suites/model/target.ts";
import { listOf } from "../../../suites/model/words.ts";
import { signalName } from "../signals.ts";
import { dataOf, possibleSecrets } from "./data.ts";
import { containerOf, type Workload } from "./manifest.ts";

// What the prediction and the cluster both make of a workload, so that they test the same thing.

export interface Changes {
  readonly image: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  readonly args: readonly string[] | undefined;
  readonly graceMs: number | undefined;
  readonly allowExternal: boolean;
}

function refuseExternal({ template: { spec } }: Workload): void {
  const containers = [...spec.containers, ...(spec.initContainers ?? [])];
  const uses = [
    ...(["hostNetwork", "hostPID", "hostIPC"] as const).filter((key) => spec[key]),
    ...(spec.volumes ?? []).flatMap(({ hostPath }) => (hostPath ? [`the host path ${hostPath.path}`] : [])),
    ...(containers.some(({ securityContext }) => securityContext?.privileged) ? ["privileged"] : []),
  ];
  if (uses.length > 0)
    throw new UsageError(
      `The manifest reaches outside the test, with ${listOf(uses)}. Add --allow-external to let it.`,
    );
}

/** What the input lacks would keep a real pod from starting. A variable must then be given, and the rest is left out. */
function withoutAbsent(
  workload: Workload,
  container: V1Container,
  given: Changes["env"],
  context: RunContext,
): V1Container {
  const lacks = ({ valueFrom }: V1EnvVar): string | false => {
    const kind = valueFrom?.secretKeyRef ? "Secret" : "ConfigMap";
    const ref = valueFrom?.secretKeyRef ?? valueFrom?.configMapKeyRef;
    return (
      ref !== undefined && !ref.optional && !dataOf(workload, kind, ref.name)?.has(ref.key) && `the ${kind} ${ref.name}`
    );
  };
  const missing = (container.env ?? []).filter((variable) => lacks(variable) && !Object.hasOwn(given, variable.name));
  if (missing.length > 0) {
    const sources = [...new Set(missing.map((variable) => String(lacks(variable))))];
    throw new UsageError(
      `The input lacks ${listOf(sources)}, or a key of it. Add that, or give ${listOf(missing.map(({ name }) => `--env ${name}=…`))}.`,
    );
  }
  const envFrom = (container.envFrom ?? []).filter(({ secretRef, configMapRef }) => {
    const [kind, ref] = secretRef ? (["Secret", secretRef] as const) : (["ConfigMap", configMapRef] as const);
    const isThere = dataOf(workload, kind, ref?.name) !== undefined;
    if (!isThere && !ref?.optional)
      context.note(
        `The input lacks the ${kind} ${ref?.name}, so its variables are not set. Give any that are needed with --env.`,
      );
    return isThere;
  });
  // In its own place, since later variables may refer to it.
  const asGiven = (name: string): V1EnvVar => ({ name, value: given[name]?.replaceAll("$", () => "$$") ?? "" });
  const written = (container.env ?? []).map((variable) =>
    Object.hasOwn(given, variable.name) ? asGiven(variable.name) : variable,
  );
  const added =
    container.name === workload.containerName
      ? Object.keys(given).filter((name) => !written.some((variable) => variable.name === name))
      : [];
  return { ...container, envFrom, env: [...added.map(asGiven), ...written] };
}

/** The workload with the user's flags applied. `everyContainer` is for where its other containers run too. */
export function adapt(workload: Workload, changes: Changes, everyContainer: boolean, context: RunContext): Workload {
  const { image, env, args, graceMs, allowExternal } = changes;
  const { spec } = workload.template;
  context.conceal(possibleSecrets(workload));
  if (!allowExternal) refuseExternal(workload);
  if (workload.recreates) context.note("Its strategy is Recreate, so a deploy has downtime however well it stops.");
  const tested = containerOf(workload);
  if (!tested.readinessProbe && portsOf(workload).length > 0)
    context.note(
      "It has no readinessProbe, so a new pod gets traffic before it listens. That loss is not judged here.",
    );
  const changed = (container: V1Container): V1Container => {
    // An init container or a sidecar with the same image runs the same code.
    const imaged = image && container.image === tested.image ? { ...container, image } : container;
    if (container !== tested) return everyContainer ? withoutAbsent(workload, imaged, env, context) : imaged;
    return {
      ...withoutAbsent(workload, imaged, env, context),
      ...(args?.length && { args: args.map((word) => word.replaceAll("$", () => "$$")) }),
    };
  };
  if (!(image ?? tested.image))
    throw new UsageError(`The container ${tested.name} names no image. Give one with --image.`);
  const changedSpec = {
    ...spec,
    containers: spec.containers.map(changed),
    ...(spec.initContainers && { initContainers: spec.initContainers.map(changed) }),
    ...(graceMs !== undefined && { terminationGracePeriodSeconds: Math.ceil(graceMs / 1000) }),
  };
  return { ...workload, template: { ...workload.template, spec: changedSpec } };
}

/** A port by its number, or by its name in the container. */
export function portNumber({ ports }: V1Container, port: number | string | undefined): number | undefined {
  return Number(port) || ports?.find(({ name }) => name === port)?.containerPort;
}

/** The ports that traffic is meant for: those that a Service sends it to, or else those that it declares. The likeliest is first. */
export function portsOf(workload: Workload): number[] {
  const container = containerOf(workload);
  const labels = workload.template.metadata?.labels ?? {};
  const others = workload.template.spec.containers
    .filter((each) => each !== container)
    .flatMap(({ ports }) => (ports ?? []).map(({ containerPort }) => containerPort));
  const isTcp = ({ protocol }: { protocol?: string }): boolean => (protocol ?? "TCP") === "TCP";
  const served = workload.services
    .filter(
      ({ spec }) => spec?.selector && Object.entries(spec.selector).every(([key, value]) => labels[key] === value),
    )
    .flatMap(({ spec }) =>
      (spec?.ports ?? [])
        .filter(isTcp)
        .map(({ name, targetPort, port }) => ({ name, number: portNumber(container, targetPort ?? port) })),
    )
    .filter(({ number }) => number && !others.includes(number));
  const all =
    served.length > 0
      ? served
      : (container.ports ?? []).filter(isTcp).map(({ name, containerPort }) => ({ name, number: containerPort }));
  const isSide = ({ name = "" }: { name?: string | undefined }): number =>
    Number(/metric|admin|manage|health|debug|prom/.test(name));
  return [...new Set(all.toSorted((a, b) => isSide(a) - isSide(b)).flatMap(({ number }) => number ?? []))];
}

export function graceMsOf({ template }: Workload): number {
  return 1000 * Number(template.spec.terminationGracePeriodSeconds ?? 30);
}

/** How long its preStop hook sleeps, if that is all that it does. */
export function hookSleepMs({ lifecycle }: V1Container): number | undefined {
  const { sleep, exec } = lifecycle?.preStop ?? {};
  const seconds =
    sleep?.seconds ??
    /^(?:\S*sh -c )?(?:\S*\/)?sleep (\d+(?:\.\d+)?)s?$/.exec(exec?.command?.join(" ").trim() ?? "")?.[1];
  return seconds === undefined ? undefined : 1000 * Number(seconds);
}

export function deploymentOf(workload: Workload, port: number | undefined): Deployment {
  const container = containerOf(workload);
  const { lifecycle, readinessProbe, startupProbe } = container;
  const { httpGet } = readinessProbe ?? {};
  const isPlain =
    httpGet &&
    !httpGet.httpHeaders?.length &&
    portNumber(container, httpGet.port) === (port ?? portsOf(workload)[0] ?? portNumber(container, httpGet.port));
  const [kind] = Object.entries(lifecycle?.preStop ?? {}).find(([, action]) => action) ?? [];
  return {
    profile: "kubernetes",
    stopSignal: lifecycle?.stopSignal && signalName(lifecycle.stopSignal),
    graceMs: Math.max(LEAST_GRACE_MS, graceMsOf(workload)),
    readyPath: isPlain ? (httpGet.path ?? "/").replace(/^\/?/, "/") : undefined,
    pod: {
      kind: workload.kind,
      container: container.name,
      hook: kind ? { kind, sleepMs: hookSleepMs(container) } : undefined,
    },
    checksHealth: [readinessProbe, startupProbe].some((probe) => probe?.exec ?? probe?.httpGet),
    publishesPorts: portsOf(workload).length > 0,
  };
}
