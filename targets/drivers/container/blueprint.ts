import type { ContainerCreateOptions, HostConfig, ImageInspectInfo } from "dockerode";
import type { Driver } from "../../../suites/model/target.ts";
import type { Action } from "./action.ts";

export interface Attachment {
  readonly name: string;
  readonly aliases?: readonly string[] | undefined;
}

/** All that it takes to start one more copy of a container. */
export interface Blueprint {
  readonly name: string;
  readonly image: ImageInspectInfo;
  readonly config: ContainerCreateOptions;
  /** The first is the one that gskit reaches it on. With none, it is on the engine's default. */
  readonly networks: readonly Attachment[];
  /** Ports that its deployment publishes, which outrank those that the image exposes. */
  readonly ports: readonly number[];
  readonly deployment?: Driver["deployment"];
  readonly postStart: readonly Action[];
  readonly preStop: readonly Action[];
  /** The grace period that `preStop` spends, as on Kubernetes, and how much of its sleep need not be waited out. */
  readonly hookBudget?: { readonly graceMs: number; readonly skippedMs: number };
  /** All must pass for it to be ready. With none, it is its HEALTHCHECK. */
  readonly health?: readonly Action[];
  /** Put into each copy before it starts. */
  readonly files?: readonly { readonly path: string; readonly content: Buffer; readonly mode: number }[];
}

/** What the user typed about a container. It outranks the image and a Compose file. */
export interface Overrides {
  readonly env: Readonly<Record<string, string>>;
  readonly command: readonly string[];
  readonly user: string | undefined;
  /** In the form of `docker run --volume`. */
  readonly mount: readonly string[];
  readonly entrypoint?: readonly string[] | undefined;
  readonly workdir?: string | undefined;
  readonly init?: boolean;
  readonly cpus?: number | undefined;
  readonly memory?: number | undefined;
}

export function blueprintOf(name: string, image: ImageInspectInfo, networks: readonly Attachment[]): Blueprint {
  // By id, so that a rebuild during the run cannot change what is tested.
  return { name, image, config: { Image: image.Id }, networks, ports: [], postStart: [], preStop: [] };
}

export function withOverrides(config: ContainerCreateOptions, overrides: Overrides): ContainerCreateOptions {
  const { env, command, entrypoint, user, workdir, mount, init, cpus, memory } = overrides;
  const host = config.HostConfig ?? {};
  const covered = mount.map((bind) => bind.split(":")[1]);
  const HostConfig: HostConfig = {
    ...host,
    Binds: [...(host.Binds ?? []).filter((bind) => !covered.includes(bind.split(":")[1])), ...mount],
    Mounts: (host.Mounts ?? []).filter(({ Target }) => !covered.includes(Target)),
    ...(init && { Init: true }),
    ...(cpus && { NanoCpus: Math.round(cpus * 1e9) }),
    ...(memory && { Memory: memory, MemorySwap: memory }),
  };
  return {
    ...config,
    Env: [
      ...(config.Env ?? []).filter((entry) => !Object.hasOwn(env, entry.replace(/=.*/s, ""))),
      ...Object.entries(env).map(([key, value]) => `${key}=${value}`),
    ],
    // As with docker run, a new entrypoint discards the image's command, and an empty one clears it.
    ...(entrypoint && { Entrypoint: entrypoint.length > 0 ? [...entrypoint] : [""], Cmd: [] }),
    ...(command.length > 0 && { Cmd: [...command] }),
    ...(user && { User: user }),
    ...(workdir && { WorkingDir: workdir }),
    HostConfig,
  };
}
