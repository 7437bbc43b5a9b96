import { RunError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { within } from "../../../suites/model/waiting.ts";
import { type Overrides, withOverrides } from "../container/blueprint.ts";
import { engineMessage } from "../container/calls.ts";
import { obtainImage } from "../container/image.ts";
import { publishing } from "../container/reach.ts";
import type { Resources } from "../container/resources.ts";
import { ContainerDependency, type Expectation } from "./dependency.ts";
import { loadTestcontainers } from "./library.ts";

const WIND_DOWN_MS = 5000;

export interface ListedDependency extends Overrides, Expectation {
  readonly name: string;
  readonly image: string;
}

export interface StartedDependency {
  readonly dependency: ContainerDependency;
  readonly port: number | undefined;
}

async function startOne(
  listed: ListedDependency,
  network: string,
  resources: Resources,
  context: RunContext,
): Promise<StartedDependency> {
  const { engine, labels } = resources;
  const [{ GenericContainer, Wait }, image] = await Promise.all([
    loadTestcontainers(engine),
    obtainImage(engine, listed.image, context),
  ]);

  const exposed = Object.keys(image.Config?.ExposedPorts ?? {}).filter((key) => key.endsWith("/tcp"));
  const port = listed.port ?? (exposed.length === 1 ? Number.parseInt(exposed[0] ?? "", 10) : undefined);
  const { ExposedPorts, PortBindings } = publishing(engine, port ? [port] : []);
  const { HostConfig, ...config } = withOverrides({ HostConfig: { PortBindings } }, listed);

  let dependency: ContainerDependency | undefined;
  class Listed extends GenericContainer {
    // The builder would publish on every interface, and join the default network too.
    protected override async beforeContainerCreated(): Promise<void> {
      const NetworkingConfig = { EndpointsConfig: { [network]: { Aliases: [listed.name] } } };
      Object.assign(this.createOpts, config, { ExposedPorts, NetworkingConfig });
      Object.assign(this.hostConfig, HostConfig);
      context.signal.throwIfAborted();
    }

    protected override async containerCreated(id: string): Promise<void> {
      dependency = new ContainerDependency(listed.name, id, listed, engine, context);
      await dependency.watch();
      if (engine.home)
        await engine.ask("join a network", engine.docker.getNetwork(engine.home.network).connect({ Container: id }));
    }
  }
  await new Listed(listed.image)
    .withName(`${resources.name}-${listed.name}`)
    .withLabels(labels)
    .withNetworkMode(network)
    // gskit sweeps up by label, so Ryuk is not needed. It also waits by itself, in a way that Ctrl-C can end.
    .withAutoCleanup(false)
    .withWaitStrategy(Wait.forAll([]))
    .start()
    .catch((error) => {
      context.signal.throwIfAborted();
      throw new RunError(
        `The dependency ${listed.name} could not start: ${engineMessage(error)}`,
        dependency?.lastWords,
      );
    });
  const started = dependency as unknown as ContainerDependency;
  await started.untilReady();
  return { dependency: started, port };
}

/** Starts the dependencies that the user listed, side by side, on a network where each has its name. */
export function startListed(
  all: readonly ListedDependency[],
  network: string,
  resources: Resources,
  context: RunContext,
): Promise<StartedDependency[]> {
  const starting = all.map((listed) => startOne(listed, network, resources, context));
  // The sweep must not run while one of them can still create its container. A hung engine never answers them.
  context.defer(() => within(WIND_DOWN_MS, Promise.allSettled(starting)));
  return Promise.all(starting);
}
