import { connectEngine } from "../../targets/drivers/container/engine.ts";

/** The names of what one gskit process has left on the engine. */
export async function leftoversOf(pid: number | undefined): Promise<string[]> {
  const { docker } = await connectEngine(process.env);
  const filters = { label: [`dev.gskit.pid=${pid}`] };
  const [containers, networks, { Volumes }] = await Promise.all([
    docker.listContainers({ all: true, filters }),
    docker.listNetworks({ filters }),
    docker.listVolumes({ filters }),
  ]);
  return [...containers.flatMap(({ Names }) => Names), ...[...networks, ...(Volumes ?? [])].map(({ Name }) => Name)];
}
