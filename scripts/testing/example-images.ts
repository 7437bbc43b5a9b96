import { spawn } from "node:child_process";
import { NODE_BASE } from "./base-images.ts";

/** Debian with PostgreSQL and Redis. */
export const DEBIAN_BASE = "gskit-test/databases:12";

/** Whether this process runs under scripts/with-docker, whose engine can download nothing. */
export const isPrivateEngine: boolean =
  process.env.DOCKER_HOST === `unix:///run/${process.env.GSKIT_ENGINE_NAME || "gskit-engine"}/docker.sock`;

/** The Compose variables with which targets/examples builds on the private engine. */
export const OFFLINE_ENV: Readonly<Record<string, string>> = { NODE_BASE, DEBIAN_BASE };

/** The Compose variables with which targets/examples builds on the tests' engine. Any other engine pulls Debian. */
export const EXAMPLE_ENV: Readonly<Record<string, string>> = isPrivateEngine ? OFFLINE_ENV : { NODE_BASE };

/** Puts DEBIAN_BASE in the private engine, and says whether it is there. The first call needs the network. */
export function makeDebianBase(): Promise<boolean> {
  return new Promise((resolve) => {
    spawn("scripts/debian-image", [DEBIAN_BASE, "postgresql", "redis-server"], { stdio: "inherit" })
      .on("error", () => resolve(false))
      .on("close", (status) => resolve(status === 0));
  });
}
