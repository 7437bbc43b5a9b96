import { statSync } from "node:fs";
import { UsageError } from "../../../suites/model/errors.ts";
import { literal, type Mount, type Project, type Service } from "./model.ts";

const NAMESPACES = ["network_mode", "pid", "ipc", "uts", "cgroup", "userns_mode"];
/** Each reaches past the container, to the engine, the machine or another project. */
const OPENINGS = ["privileged", "devices", "use_api_socket", "external_links", "provider", "models"];

/** A socket or a device is a way out even when it is mounted read-only, and cannot be copied. */
export function isChannel({ type, source = "" }: Mount): boolean {
  if (type === "npipe") return true;
  if (type !== "bind") return false;
  const info = statSync(literal(source), { throwIfNoEntry: false });
  const holdsSockets = /^\/(var\/?)?$|^\/(var\/)?run(\/|$)|^\/dev(\/|$)|docker\.sock$/.test(source);
  return holdsSockets || (info !== undefined && !info.isFile() && !info.isDirectory());
}

function reachesOf(service: Service, { volumes = {} }: Project): string[] {
  const mounts = service.volumes ?? [];
  return [
    ...mounts.flatMap(({ type, source = "" }) =>
      type === "volume" && volumes[source]?.external ? [`the external volume ${source}`] : [],
    ),
    ...mounts.filter(isChannel).map(({ source }) => `${source} from this machine`),
    ...NAMESPACES.flatMap((key) =>
      /^(host$|container:)/.test(String(service[key])) ? [`${key}: ${service[key]}`] : [],
    ),
    ...(service.volumes_from ?? []).flatMap((from) => (from.startsWith("container:") ? [`volumes_from: ${from}`] : [])),
    ...OPENINGS.filter((key) => service[key]),
  ];
}

/** Refuses what has no throwaway form. */
export function refuseExternal(project: Project): void {
  const uses = Object.entries(project.services).flatMap(([name, service]) =>
    reachesOf(service, project).map((what) => `${name} uses ${what}`),
  );
  if (uses.length > 0)
    throw new UsageError(
      `The Compose file reaches outside the test: ${uses.join("; ")}. Add --allow-external to let it, or override that in a second --compose file.`,
    );
}
