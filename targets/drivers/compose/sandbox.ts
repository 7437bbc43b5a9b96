import { builtImageName } from "../container/build.ts";
import { NO_OUTSIDE_NAMES } from "../container/isolation.ts";
import type { Resources } from "../container/resources.ts";
import { type Content, type Mount, mapValues, type Project, type Service } from "./model.ts";
import type { Storage } from "./storage.ts";

/** They would collide with the user's own copy, be picked up by their proxy, send logs away, or restart what gskit stops. */
const DROPPED = [
  "container_name",
  "ports",
  "labels",
  "label_file",
  "logging",
  "restart",
  "scale",
  "profiles",
  "develop",
  "mac_address",
  "tty",
  "attach",
];
const BUILD_OUTPUTS = ["tags", "cache_to", "platforms"];

export interface Sandbox {
  readonly resources: Resources;
  readonly storage: Storage;
  readonly allowExternal: boolean;
  /** The engine's name for each network of the project, which gskit has made. */
  readonly networks: Readonly<Record<string, string>>;
}

function without<T extends object>(object: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key))) as T;
}

/** The default bridge leads outside, so a service that asks for it joins the project's network. */
export function networksOf({ networks, network_mode }: Service): NonNullable<Service["networks"]> {
  return network_mode === "bridge" ? { default: null } : (networks ?? {});
}

/** A build must not move one of the user's tags, so each gets a name of gskit's, which other users of that tag follow. */
function imageOf(name: string, { image, build }: Service, { services }: Project): string | undefined {
  if (build) return builtImageName(name, build);
  const [builder, other] = Object.entries(services).find(([, each]) => each.build && each.image === image) ?? [];
  return builder ? builtImageName(builder, other?.build) : image;
}

async function sandboxMounts(
  name: string,
  { volumes = [] }: Service,
  project: Project,
  storage: Storage,
): Promise<Mount[]> {
  const written = Object.values(project.services).flatMap(
    (each) => each.volumes?.filter((mount) => !mount.read_only) ?? [],
  );
  const mounts: Mount[] = [];
  for (const mount of volumes)
    mounts.push(
      await storage.replace(
        mount,
        name,
        volumes,
        written.some(({ source }) => source === mount.source),
      ),
    );
  return mounts;
}

async function sandboxService(
  name: string,
  project: Project,
  { resources, storage, allowExternal }: Sandbox,
): Promise<Service> {
  const service = project.services[name] as Service;
  const { build, deploy, container_name, extra_hosts = [] } = service;
  const image = imageOf(name, service, project);
  // A link's alias is only a name on the network.
  const linkAliases = Object.values(project.services).flatMap(({ links = [] }) =>
    links.flatMap((link) => (link.startsWith(`${name}:`) ? [link.slice(name.length + 1)] : [])),
  );
  return {
    ...without(service, [
      ...DROPPED,
      "links",
      "deploy",
      ...(service.network_mode === "bridge" ? ["network_mode"] : []),
    ]),
    ...(image && { image }),
    ...(image !== service.image && { pull_policy: build ? "build" : "never" }),
    ...(image === service.image && service.pull_policy !== "never" && { pull_policy: "missing" }),
    ...(build && { build: without(build, BUILD_OUTPUTS) }),
    ...(deploy?.resources ? { deploy: { resources: deploy.resources } } : {}),
    labels: resources.labels,
    // Fixed addresses belong to subnets that the user's own copy may hold.
    networks: mapValues(networksOf(service), (network) => ({
      aliases: [...(network?.aliases ?? []), ...(container_name ? [container_name] : []), ...linkAliases],
    })),

    ...(!allowExternal &&
      Object.keys(networksOf(service)).length > 0 && {
        dns: NO_OUTSIDE_NAMES.Dns,
        dns_opt: NO_OUTSIDE_NAMES.DnsOptions,
      }),
    extra_hosts: extra_hosts.filter((entry) => allowExternal || !entry.endsWith("host-gateway")),
    volumes: await sandboxMounts(name, service, project, storage),
  };
}

async function asFiles(kind: string, contents: Project["secrets"], storage: Storage): Promise<Record<string, Content>> {
  const entries = Object.entries(contents ?? {});
  return Object.fromEntries(
    await Promise.all(entries.map(async ([key, content]) => [key, await storage.asFile(kind, key, content)])),
  );
}

/** The same project, made to run beside the user's own copy of it without touching that. */
export async function sandboxed(project: Project, sandbox: Sandbox): Promise<Project> {
  const { resources, storage, networks } = sandbox;
  const services: Record<string, Service> = {};
  for (const name of Object.keys(project.services)) services[name] = await sandboxService(name, project, sandbox);
  // With no name, driver or options, a volume is a new one of this project's.
  const throwaway = { labels: resources.labels } as object;
  return {
    services,
    networks: mapValues(networks, (name) => ({ name, external: true })),
    volumes: {
      ...mapValues(project.volumes, (volume) => (volume.external ? volume : throwaway)),
      ...Object.fromEntries(storage.volumes.map((key) => [key, throwaway])),
    },
    secrets: await asFiles("secret", project.secrets, storage),
    configs: await asFiles("config", project.configs, storage),
  };
}
