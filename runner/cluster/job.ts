import { gunzipSync, gzipSync } from "node:zlib";
import type { Progress, Result } from "../../suites/model/result.ts";
import type { Workload } from "../../targets/drivers/kubernetes/manifest.ts";
import type { Selection } from "../options/selection.ts";
import type { Source } from "../options/sources.ts";
import type { Options } from "../options/table.ts";

/** What gskit hands to its copy inside a cluster. Files have been read already. */
export interface Job {
  readonly version: string;
  readonly namespace: string;
  readonly workload: Workload;
  readonly port: number | undefined;
  readonly source: Pick<Source, "id" | "flags" | "peers">;
  readonly options: Options;
  readonly selection: Selection;
  readonly secrets: readonly string[];
  readonly notes: readonly string[];
  readonly caveats: readonly string[];
}

/** One line of that copy's output. A result comes in parts, since a node may split or rotate a long line. */
export type Message =
  | { readonly progress: Progress }
  | { readonly part: string }
  | { readonly end: true }
  | { readonly error: NonNullable<Result["error"]>; readonly isUsage: boolean };

/** JSON with room for Buffers and collections. V8's own format would tie both sides to one version of Node. */
export function packJob(job: Job): Buffer {
  const tagged = (_key: string, value: unknown): unknown =>
    value instanceof Set
      ? { type: "Set", data: [...value] }
      : value instanceof Map
        ? { type: "Map", data: [...value] }
        : value;
  return gzipSync(JSON.stringify(job, tagged));
}

export function unpackJob(bytes: Buffer): Job {
  const makers: Record<string, (data: never) => unknown> = {
    Set: (data) => new Set(data),
    Map: (data) => new Map(data),
    Buffer: (data) => Buffer.from(data),
  };
  return JSON.parse(gunzipSync(bytes).toString(), (_key, value) =>
    Array.isArray(value?.data) ? (makers[value.type]?.(value.data as never) ?? value) : value,
  );
}
