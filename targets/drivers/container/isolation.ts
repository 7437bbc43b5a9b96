import type { HostConfig } from "dockerode";
import { UsageError } from "../../../suites/model/errors.ts";
import type { Engine } from "./engine.ts";
import type { Reach } from "./reach.ts";

export const CUT_OFF =
  "gskit cuts it off from outside hosts and external networks. Only if one of those is what it lacks, add --allow-external.";

/** With nothing to forward to, a look-up of an outside name stays on the machine. Older engines never answer one. */
export const NO_OUTSIDE_NAMES = { Dns: ["127.0.0.1"], DnsOptions: ["timeout:1", "attempts:1"] } satisfies HostConfig;

export function requireIsolable({ remoteHost, isPodman }: Engine, reach: Reach): void {
  // Podman has no way to give a network a gateway that leads nowhere.
  if (isPodman || (remoteHost && reach === "published"))
    throw new UsageError(
      `On ${isPodman ? "Podman" : "a remote engine"}, a target cannot be both reached and cut off from outside hosts. Add --allow-external.`,
    );
}
