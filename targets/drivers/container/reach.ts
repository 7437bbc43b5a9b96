import type { ContainerInspectInfo, PortMap } from "dockerode";
import type { Address } from "../../../suites/model/target.ts";
import type { Engine } from "./engine.ts";

export type Reach = "direct" | "published";

export function reachFor(engine: Engine, asked: Reach | "auto"): Reach {
  return asked === "auto" ? (engine.isAdjacent ? "direct" : "published") : asked;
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
    const host = (Networks[HostConfig.NetworkMode ?? ""] ?? Object.values(Networks)[0])?.IPAddress;
    return host ? { host, port: servicePort } : undefined;
  }
  const port = Number(Ports?.[`${servicePort}/tcp`]?.[0]?.HostPort);
  return port ? { host: machine, port } : undefined;
}
