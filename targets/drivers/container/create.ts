import { buffer } from "node:stream/consumers";
import type { Container, ContainerCreateOptions } from "dockerode";
import type { Blueprint } from "./blueprint.ts";
import type { Engine } from "./engine.ts";

export type Recipe = Pick<Blueprint, "config" | "networks" | "files">;

async function createOn({ docker, ask }: Engine, { config, networks }: Recipe, name: string): Promise<void> {
  const [first, ...others] = networks.map(({ name, aliases = [] }) => ({ name, endpoint: { Aliases: [...aliases] } }));
  const body = first
    ? {
        ...config,
        HostConfig: { ...config.HostConfig, NetworkMode: first.name },
        NetworkingConfig: {
          EndpointsConfig: first.endpoint.Aliases.length > 0 ? { [first.name]: first.endpoint } : {},
        },
      }
    : config;
  // Unless told apart, dockerode repeats the body in the URL, and with it the environment.
  await ask("create a container", docker.createContainer({ _query: { name }, _body: body } as ContainerCreateOptions));
  // Engines before 25 take only one network at creation.
  for (const network of others)
    await ask(
      "join a network",
      docker.getNetwork(network.name).connect({ Container: name, EndpointConfig: network.endpoint }),
    );
}

async function putFiles({ ask }: Engine, container: Container, files: Recipe["files"] = []): Promise<void> {
  if (files.length === 0) return;
  const archive = (await import("tar-stream")).pack();
  for (const { path, content, mode } of files) archive.entry({ name: path.slice(1), mode }, content);
  archive.finalize();
  await ask("put files in a container", container.putArchive(await buffer(archive), { path: "/" }));
}

/** Creates a container under the name that it is already known by, on its networks and with its files. */
export async function createContainer(engine: Engine, container: Container, recipe: Recipe): Promise<void> {
  await createOn(engine, recipe, container.id);
  await putFiles(engine, container, recipe.files);
}
