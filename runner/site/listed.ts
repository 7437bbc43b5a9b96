import type { RunContext } from "../../suites/model/surroundings.ts";
import { connectEngine } from "../../targets/drivers/container/engine.ts";
import { Resources } from "../../targets/drivers/container/resources.ts";
import { startListed } from "../../targets/drivers/dependencies/listed.ts";
import { environmentOf } from "../options/parse.ts";
import type { Options } from "../options/table.ts";
import type { Beside } from "./launch.ts";

/** Starts the listed dependencies on a network. A target that `isOnIt` knows them by name, and any other by a published port. */
export async function startDependencies(
  { dependencies }: Options,
  network: string,
  isOnIt: boolean,
  resources: Resources,
  context: RunContext,
): Promise<Beside> {
  const listed = dependencies.map((each) => ({
    ...each,
    image: each.image ?? "",
    command: each.command ?? [],
    env: environmentOf(each),
  }));
  const started = await startListed(listed, network, resources, context);
  const values = started.flatMap(({ dependency, port }) => {
    const address = isOnIt ? { host: dependency.name, port } : port === undefined ? undefined : dependency.reach(port);
    return Object.entries(address ?? {}).flatMap(([part, value]) =>
      value ? [[`${dependency.name}.${part}`, String(value)]] : [],
    );
  });
  return { dependencies: started.map(({ dependency }) => dependency), values: Object.fromEntries(values) };
}

/** For a target that is not a container. */
export async function startForProcess(options: Options, context: RunContext): Promise<Beside> {
  const resources = await Resources.open(await connectEngine(process.env), context);
  return startDependencies(options, await resources.createNetwork("default"), false, resources, context);
}
