import type { ContainerCreateOptions, ContainerInspectInfo, ExecCreateOptions, ImageInspectInfo } from "dockerode";
import type { Attachment, Blueprint } from "../container/blueprint.ts";
import { signalName } from "../signals.ts";
import { type Hook, literal, type Service, variablesOf } from "./model.ts";

function execOf({ command, user, privileged, working_dir, environment }: Hook): ExecCreateOptions {
  return {
    Cmd: command.map(literal),
    Env: variablesOf(environment).map(([name, value]) => `${name}=${value}`),
    User: user ?? "",
    Privileged: privileged ?? false,
    WorkingDir: working_dir ?? "",
  };
}

/** Each start is a copy of a container that Compose created and never started, so every key of the service is honoured. */
export function blueprintFrom(
  name: string,
  service: Service,
  template: ContainerInspectInfo,
  image: ImageInspectInfo,
  networks: readonly Attachment[],
): Blueprint {
  const config = template.Config as ContainerCreateOptions;
  const { healthcheck, stop_signal, ports = [], post_start = [], pre_stop = [] } = service;
  // Podman reports limits under names that it does not accept.
  const Ulimits = template.HostConfig.Ulimits?.map((limit) => ({
    ...limit,
    Name: limit.Name?.replace("RLIMIT_", "").toLowerCase(),
  }));
  const published = ports.flatMap(({ target, protocol = "tcp" }) => (protocol === "tcp" ? [target] : []));
  return {
    name,
    image,
    // The template's own id is its host name, and copies that share one may take each other's locks.
    config: {
      ...config,
      Image: image.Id,
      Hostname: service.hostname ? config.Hostname : "",
      HostConfig: { ...template.HostConfig, Ulimits },
    },
    networks,
    ports: published,
    deployment: {
      profile: "docker",
      stopSignal: stop_signal && signalName(stop_signal),
      graceMs: service.stop_grace_period === undefined ? undefined : 1000 * (config.StopTimeout ?? 0),
      checksHealth: healthcheck?.test !== undefined && !healthcheck.disable && healthcheck.test[0] !== "NONE",
      publishesPorts: published.length > 0,
    },
    postStart: post_start.map((hook) => ({ exec: execOf(hook) })),
    preStop: pre_stop.map((hook) => ({ exec: execOf(hook) })),
  };
}
