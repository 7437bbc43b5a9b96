import { posix } from "node:path";
import type { V1Container, V1KeyToPath, V1Volume } from "@kubernetes/client-node";
import type { Blueprint } from "../container/blueprint.ts";
import { type Data, dataOf } from "./data.ts";
import type { Workload } from "./manifest.ts";

type Files = NonNullable<Blueprint["files"]>;

export interface Mounted {
  readonly files: Files;
  readonly tmpfs: Record<string, string>;
  readonly binds: string[];
  /** What differs from a real pod. */
  readonly gaps: string[];
}

interface Source {
  readonly what: string;
  readonly data: Data | undefined;
  readonly items?: V1KeyToPath[] | undefined;
  readonly optional?: boolean | undefined;
}

function sourcesOf(workload: Workload, { configMap, secret, projected }: V1Volume): Source[] {
  const from = (
    kind: "ConfigMap" | "Secret",
    name: string | undefined,
    rest: Omit<Source, "what" | "data">,
  ): Source => ({ ...rest, what: `the ${kind} ${name}`, data: dataOf(workload, kind, name) });
  if (configMap) return [from("ConfigMap", configMap.name, configMap)];
  if (secret) return [from("Secret", secret.secretName, secret)];
  return (projected?.sources ?? []).map((each) => {
    const ref = each.secret ?? each.configMap;
    return ref
      ? from(each.secret ? "Secret" : "ConfigMap", ref.name, ref)
      : { what: `a projected ${Object.keys(each)[0]}`, data: undefined };
  });
}

function filesOf({ data, items }: Source, mode: number): Files {
  const chosen = items ?? [...(data?.keys() ?? [])].map((key): V1KeyToPath => ({ key, path: key }));
  // Readable by any user, since the group that fsGroup would give them is not set.
  return chosen.flatMap(({ key, path, mode: own = mode }) => {
    const content = data?.get(key);
    return content ? [{ path, content, mode: own | 0o444 }] : [];
  });
}

/** What a container's volumes come to on a plain engine. Storage that would outlive a pod is empty and in memory. */
export function mountsOf(workload: Workload, { volumeMounts }: V1Container): Mounted {
  const mounted: Mounted & { files: Files[number][] } = { files: [], tmpfs: {}, binds: [], gaps: [] };
  for (const { name, mountPath, subPath = "", readOnly } of volumeMounts ?? []) {
    const volume = workload.template.spec.volumes?.find((each) => each.name === name) ?? { name };
    const sources = sourcesOf(workload, volume);
    if (volume.hostPath)
      mounted.binds.push(`${posix.join(volume.hostPath.path, subPath)}:${mountPath}${readOnly ? ":ro" : ""}`);
    else if (sources.length === 0) mounted.tmpfs[mountPath] = "rw,exec,mode=1777";
    if (sources.length === 0 && !volume.hostPath && !volume.emptyDir)
      mounted.gaps.push(`the contents of the volume ${name}`);

    const mode = (volume.configMap ?? volume.secret ?? volume.projected)?.defaultMode ?? 0o644;
    for (const source of sources) {
      if (!source.data && !source.optional) mounted.gaps.push(`${source.what}, which is not in the input`);
      const inside = filesOf(source, mode).filter(({ path }) => !posix.relative(subPath, path).startsWith(".."));
      mounted.files.push(
        ...inside.map((file) => ({ ...file, path: posix.join("/", mountPath, posix.relative(subPath, file.path)) })),
      );
    }
  }
  return mounted;
}
