import type { ContainerInspectInfo, PortMap } from "dockerode";
import { UsageError } from "../../../suites/model/errors.ts";
import type { Address } from "../../../suites/model/target.ts";
import type { Attachment } from "./blueprint.ts";
import type { Engine } from "./engine.ts";

export type Reach = "direct" | "published";

export function reachFor(engine: Engine, asked: Reach | "auto"): Reach {
  if (asked === "published" && engine.home && !engine.remoteHost)
    throw new UsageError(
      "--reach published cannot work from inside a container, where the engine's loopback is out of reach.",
    );
  return asked === "auto" ? (engine.isAdjacent || engine.home ? "direct" : "published") : asked;
}

/** Each port on a free one of the engine's machine: on loopback only, if that is this machine. */
export function publishing(
  engine: Engine,
  ports: readonly number[],
): { ExposedPorts: Record<string, object>; PortBindings: PortMap } {
  const binding = { HostIp: engine.remoteHost ? "" : "127.0.0.1", HostPort: "" };
  return {
    ExposedPorts: Object.fromEntries(ports.map((port) => [`${port}/tcp`, {}])),
    PortBindings: Object.fromEntries(ports.map((port) => [`${port}/tcp`, [binding]])),
  };
}

/** Where a port of a running container is found from here. Undefined for one that was not published. */
export function addressOf(
  engine: Engine,
  { NetworkSettings, HostConfig }: ContainerInspectInfo,
  reach: Reach,
  servicePort: number,
): Pick<Address, "host" | "port"> | undefined {
  const { Networks = {}, Ports } = NetworkSettings;
  const machine = engine.remoteHost ?? "127.0.0.1";
  if (HostConfig.NetworkMode === "host") return { host: machine, port: servicePort };
  if (reach === "direct") {
    const host = (
      Networks[engine.home?.network ?? ""] ??
      Networks[HostConfig.NetworkMode ?? ""] ??
      Object.values(Networks)[0]
    )?.IPAddress;
    return host ? { host, port: servicePort } : undefined;
  }
  const port = Number(Ports?.[`${servicePort}/tcp`]?.[0]?.HostPort);
  return port ? { host: machine, port } : undefined;
}

/** A container's networks, with that of gskit's own container among them if it has one. */
export function besideHome({ home }: Engine, networks: readonly Attachment[]): readonly Attachment[] {
  const isReachable = !home || networks.some(({ name }) => [home.network, "host", "none"].includes(name));
  return isReachable ? networks : [{ name: home.network }, ...networks];
}
