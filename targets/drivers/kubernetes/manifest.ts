import type { V1ConfigMap, V1Container, V1PodTemplateSpec, V1Secret, V1Service } from "@kubernetes/client-node";
import { LineCounter, parseAllDocuments } from "yaml";
import { UsageError } from "../../../suites/model/errors.ts";
import { contentOf, refuseOvergrownYaml } from "../../../suites/model/overgrowth.ts";
import { listOf } from "../../../suites/model/words.ts";

import { requirePodShape } from "./shape.ts";

const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "Pod"];

interface Resource {
  readonly kind?: string;
  readonly metadata?: V1PodTemplateSpec["metadata"];
  readonly items?: readonly Resource[];
  readonly spec?: {
    readonly template?: V1PodTemplateSpec;
    readonly strategy?: { readonly type?: string };
    readonly volumeClaimTemplates?: readonly Resource[];
  };
}

/** One container of one workload, with whatever else of the input it may need. It is plain data. */
export interface Workload {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  readonly template: V1PodTemplateSpec & { spec: NonNullable<V1PodTemplateSpec["spec"]> };
  readonly containerName: string;
  readonly recreates: boolean;
  readonly configMaps: readonly V1ConfigMap[];
  readonly secrets: readonly V1Secret[];
  readonly services: readonly V1Service[];
}

export function containerOf({ template, containerName }: Workload): V1Container {
  return template.spec.containers.find(({ name }) => name === containerName) as V1Container;
}

function parse(source: string, file: string): Resource[] {
  const text = source.replace(/\r\n?/g, "\n");
  refuseOvergrownYaml(file, text);
  const lineCounter = new LineCounter();
  // Kubernetes reads YAML 1.1, in which 0644 is octal. A pretty error would quote a line that may hold a secret.
  const options = {
    lineCounter,
    version: "1.1",
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: "error",
    customTags: withoutDates,
  } as const;
  return parseAllDocuments(text, options).flatMap((document) => {
    const [error] = document.errors;
    const hint = text.includes("{{") ? " If it is a Helm template, pipe in the output of `helm template`." : "";
    if (error)
      throw new UsageError(
        `${file}, line ${lineCounter.linePos(error.pos[0]).line}: ${error.message.replace(/: .*/s, "")}.${hint}`,
      );
    const resource = contentOf(file, document) as Resource | null;
    return (Array.isArray(resource?.items) ? resource.items : [resource]).filter(
      (each): each is Resource => typeof each?.kind === "string",
    );
  });
}

function withoutDates<Tag>(tags: Tag[]): Tag[] {
  return tags.filter((tag) => !/timestamp/.test((tag as { tag?: string }).tag ?? ""));
}

function chooseWorkload(resources: readonly Resource[], wanted: string | undefined, file: string): Resource {
  // Helm's hooks and tests are pods too.
  const all = resources.filter(
    ({ kind = "", metadata }) => WORKLOADS.includes(kind) && (wanted || !metadata?.annotations?.["helm.sh/hook"]),
  );
  const nameOf = ({ kind = "", metadata }: Resource): string => `${kind.toLowerCase()}/${metadata?.name}`;
  const [chosen, other] = all.filter(
    (each) => !wanted || [nameOf(each), each.metadata?.name].includes(wanted.toLowerCase()),
  );
  if (chosen && !other) return chosen;
  if (all.length === 0) throw new UsageError(`${file} holds no ${listOf(WORKLOADS, "or")}.`);
  throw new UsageError(
    `--workload ${chosen ? "must pick one" : `names "${wanted}", which is none`} of those in ${file}: ${listOf(all.map(nameOf), "or")}.`,
  );
}

function chooseContainer(
  { metadata, spec }: Workload["template"],
  wanted: string | undefined,
  workload: string,
): string {
  const names = spec.containers.map((container) => container?.name);
  const name =
    wanted ?? (names.length === 1 ? names[0] : metadata?.annotations?.["kubectl.kubernetes.io/default-container"]);
  if (name && names.includes(name)) return name;
  throw new UsageError(
    `--container ${wanted ? `names "${wanted}", which is none` : "must pick one"} of those in ${workload}: ${listOf(names, "or")}.`,
  );
}

/** Finds the container to test in the text of some manifests. */
export function readWorkload(
  text: string,
  file: string,
  wanted: { workload?: string | undefined; container?: string | undefined },
): Workload {
  const resources = parse(text, file);
  const chosen = chooseWorkload(resources, wanted.workload, file);
  const { kind = "" } = chosen;
  const [name, namespace] = [chosen.metadata?.name ?? "", chosen.metadata?.namespace ?? "default"];
  const { metadata, spec } = (kind === "Pod" ? (chosen as V1PodTemplateSpec) : chosen.spec?.template) ?? {};
  if (!Array.isArray(spec?.containers) || spec.containers.length === 0)
    throw new UsageError(`${file}: the ${kind} ${name} has no containers.`);
  requirePodShape(spec, `${file}: the ${kind} ${name}`);
  const claims = (chosen.spec?.volumeClaimTemplates ?? []).map((claim) => ({
    name: claim.metadata?.name ?? "",
    persistentVolumeClaim: { claimName: "" },
  }));
  const template = {
    metadata: { labels: metadata?.labels ?? {}, annotations: metadata?.annotations ?? {} },
    spec: { ...spec, volumes: [...(spec.volumes ?? []), ...claims] },
  };
  const beside = <T>(wantedKind: string): T[] =>
    resources.filter(
      (each) =>
        each.kind === wantedKind &&
        (each.metadata?.namespace ?? namespace) ===
          (chosen.metadata?.namespace ?? each.metadata?.namespace ?? namespace),
    ) as T[];
  return {
    kind,
    name,
    namespace,
    template,
    containerName: chooseContainer(template, wanted.container, name),
    recreates: chosen.spec?.strategy?.type === "Recreate",
    configMaps: beside("ConfigMap"),
    secrets: beside("Secret"),
    services: beside("Service"),
  };
}
