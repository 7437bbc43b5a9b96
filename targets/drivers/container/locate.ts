import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { DockerOptions } from "dockerode";
import { UsageError } from "../../../suites/model/errors.ts";
import { configFolder, readDockerConfig, readJson } from "./docker-config.ts";

export interface EngineLocation {
  readonly url: string;
  /** Where the address came from, for messages. */
  readonly source: string;
  /** The folder of ca.pem, cert.pem and key.pem, if the engine speaks TLS. */
  readonly certificates?: string | undefined;
}

function fromContext(name: string, env: NodeJS.ProcessEnv): EngineLocation {
  const id = createHash("sha256").update(name).digest("hex");
  const contexts = join(configFolder(env), "contexts");
  const meta = readJson<{ Endpoints?: { docker?: { Host?: string } } }>(join(contexts, "meta", id, "meta.json"));
  const url = meta?.Endpoints?.docker?.Host;
  if (!url) throw new UsageError(`The Docker context "${name}" does not exist. See \`docker context ls\`.`);
  const certificates = join(contexts, "tls", id, "docker");
  return {
    url,
    source: `the Docker context "${name}"`,
    certificates: existsSync(certificates) ? certificates : undefined,
  };
}

function defaultSocket(env: NodeJS.ProcessEnv): string {
  if (process.platform === "win32") return "npipe:////./pipe/docker_engine";
  const standard = "/var/run/docker.sock";
  const rootless = join(env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`, "docker.sock");
  return `unix://${[standard, rootless, join(homedir(), ".docker/run/docker.sock")].find(existsSync) ?? standard}`;
}

/** Chooses the engine in the order that the docker command does. */
export function locateEngine(env: NodeJS.ProcessEnv): EngineLocation {
  if (env.DOCKER_HOST) {
    const usesTls = env.DOCKER_TLS_VERIFY || env.DOCKER_TLS;
    return {
      url: env.DOCKER_HOST,
      source: "DOCKER_HOST",
      certificates: usesTls ? env.DOCKER_CERT_PATH || configFolder(env) : undefined,
    };
  }
  const context = env.DOCKER_CONTEXT || readDockerConfig(env).currentContext;
  return context && context !== "default"
    ? fromContext(context, env)
    : { url: defaultSocket(env), source: "the default" };
}

export function connectionOptions({ url, source, certificates }: EngineLocation): DockerOptions {
  const [, socketPath] = /^(?:unix|npipe):\/\/(.+)/.exec(url) ?? [];
  if (socketPath) return { socketPath, host: undefined, protocol: "http" };

  const absolute = url.includes("://") ? url : `tcp://${url}`;
  if (!/^(tcp|https?|ssh):\/\/./.test(absolute) || !URL.canParse(absolute)) {
    throw new UsageError(
      `"${url}" (from ${source}) is not an engine address such as unix:///var/run/docker.sock or tcp://host:2376.`,
    );
  }
  const { protocol, hostname: host, port, username } = new URL(absolute);
  if (protocol === "ssh:")
    return { protocol: "ssh", host, port: port || 22, username, sshOptions: { agent: process.env.SSH_AUTH_SOCK } };
  if (!certificates) return { protocol: "http", host, port: port || 2375 };
  const [ca, cert, key] = ["ca.pem", "cert.pem", "key.pem"]
    .map((name) => join(certificates, name))
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  return { protocol: "https", host, port: port || 2376, ca, cert, key };
}
