import { createServer } from "node:net";
import { hostname } from "node:os";
import Docker from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
import { within } from "../../../suites/model/waiting.ts";
import { readProc } from "../proc.ts";
import { Calls, engineMessage } from "./calls.ts";
import { connectionOptions, locateEngine } from "./locate.ts";

const GREETING_LIMIT_MS = 10_000;

export interface Engine extends Pick<Calls, "ask" | "watchForHang" | "watchForStall"> {
  readonly docker: Docker;
  /** Points the docker command, Compose and testcontainers at this same engine. */
  readonly clientEnvironment: NodeJS.ProcessEnv;
  readonly isPodman: boolean;
  readonly hasCgroups: boolean;

  /** What its clock read when `performance.now()` was zero. */
  readonly clockOriginMs: number;
  readonly cores: number;
  readonly memoryBytes: number;
  /** Where published ports are found, unless that is this machine's loopback. */
  readonly remoteHost: string | undefined;
  /** Whether containers' own addresses can be reached from here. */
  readonly isAdjacent: boolean;
  /** The container that gskit itself runs in, if it is one of this engine's. Ports on the engine's loopback are then out of reach. */
  readonly home: { readonly id: string; readonly network: string } | undefined;
}

/** Binding succeeds only on an address of this machine, and sends nothing. */
function isOwnAddress(host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on("error", () => resolve(false));
    server.listen({ host, port: 0 }, () => server.close(() => resolve(true)));
  });
}

async function ownsBridge(docker: Docker, ask: Calls["ask"]): Promise<boolean> {
  const bridge = await ask("describe its network", docker.getNetwork("bridge").inspect(), 403, 404);
  const { Gateway, Subnet } = bridge?.IPAM?.Config?.[0] ?? {};
  // An engine on its first run leaves the gateway out.
  const gateway = Gateway ?? Subnet?.replace(/\d+(?=\/)/, (last) => String(Number(last) + 1)).replace(/\/.*/, "");
  return gateway !== undefined && isOwnAddress(gateway);
}

/** The engine mounts a container's /etc/hostname from a folder that is named after its id. */
async function findHome(docker: Docker, ask: Calls["ask"]): Promise<Engine["home"]> {
  const [, id] = /containers\/([0-9a-f]{64})\/(?:userdata\/)?hostname /.exec(await readProc("self/mountinfo")) ?? [];
  if (!id) return undefined;
  const state = await ask("inspect a container", docker.getContainer(id).inspect(), 403, 404);
  const [network] = Object.entries(state?.NetworkSettings.Networks ?? {}).find(([, { IPAddress }]) => IPAddress) ?? [];
  return network ? { id, network } : undefined;
}

export async function connectEngine(env: NodeJS.ProcessEnv): Promise<Engine> {
  const location = locateEngine(env);
  const options = connectionOptions(location);
  const unreachable = (reason: string): RunError =>
    new RunError(`Cannot reach a Docker engine at ${location.url} (${location.source}): ${reason}.`, [
      "Start Docker or set DOCKER_HOST. To test without an engine: gskit test --port 3000 -- node server.js",
    ]);
  const explain = (error: NodeJS.ErrnoException): never => {
    const known = {
      ENOENT: "there is no such socket",
      ECONNREFUSED: "nothing listens there",
      EACCES: "permission denied",
    };
    throw unreachable(known[error.code as keyof typeof known] ?? engineMessage(error));
  };

  const docker = await Promise.resolve()
    .then(() => new Docker(options))
    .catch(explain);
  const askedAt = performance.now();
  const info = await within(GREETING_LIMIT_MS, docker.info().catch(explain));
  if (!info?.NCPU) throw unreachable(info ? "what answered is not an engine" : "it did not answer");
  const latencyMs = performance.now() - askedAt;
  const { ask, watchForHang, watchForStall } = new Calls(docker, latencyMs);

  const isLocal = options.host === undefined || /^(localhost|127\..*|\[::1\])$/.test(options.host);
  const isRootless = String(info.SecurityOptions).includes("rootless");
  const isAdjacent = isLocal && !isRootless && info.Name === hostname() && (await ownsBridge(docker, ask));
  return {
    docker,
    ask,
    watchForHang,
    watchForStall,
    clientEnvironment: {
      DOCKER_HOST: location.url.includes("://") ? location.url : `tcp://${location.url}`,
      ...(location.certificates && { DOCKER_TLS_VERIFY: "1", DOCKER_CERT_PATH: location.certificates }),
    },
    isPodman: "BuildahVersion" in info,
    hasCgroups: info.CgroupDriver !== "none" && info.CpuCfsQuota !== false,
    clockOriginMs: Date.parse(info.SystemTime) - (askedAt + latencyMs) || 0,

    cores: info.NCPU,
    memoryBytes: info.MemTotal,
    remoteHost: isLocal ? undefined : options.host,
    isAdjacent,
    home: isAdjacent ? undefined : await findHome(docker, ask),
  };
}
