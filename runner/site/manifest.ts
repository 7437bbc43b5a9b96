import { profiles } from "../../suites/model/profiles.ts";
import type { RunContext } from "../../suites/model/surroundings.ts";
import type { Attachment } from "../../targets/drivers/container/blueprint.ts";
import { obtainImage } from "../../targets/drivers/container/image.ts";
import { CUT_OFF, requireIsolable } from "../../targets/drivers/container/isolation.ts";
import { besideHome, type Reach } from "../../targets/drivers/container/reach.ts";
import type { Resources } from "../../targets/drivers/container/resources.ts";
import { playKubelet } from "../../targets/drivers/kubernetes/kubelet.ts";
import { containerOf } from "../../targets/drivers/kubernetes/manifest.ts";
import type { Options } from "../options/table.ts";
import { ALONE, type Planned } from "./launch.ts";
import { startDependencies } from "./listed.ts";
import { reading, workloadFor } from "./workload.ts";

/** The network that it shares with its dependencies is the last. */
async function createNetworks(resources: Resources, allowExternal: boolean): Promise<readonly Attachment[]> {
  if (allowExternal) return besideHome(resources.engine, [{ name: await resources.createNetwork("default") }]);
  const shared = { name: await resources.createClosedNetwork("default", { publishes: true }) };
  if (!resources.engine.home) return [shared];
  const name = await resources.createClosedNetwork("gskit-door", { publishes: false });
  await resources.join(name);
  return [{ name }, shared];
}

/** Plays the kubelet on the local engine. */
export async function planManifest(
  options: Options,
  resources: Resources,
  reach: Reach,
  context: RunContext,
): Promise<Planned> {
  const { allowExternal, dependencies, platform, port, routingLag } = options;
  // Read with stand-ins first, so that a fault in it is refused before anything is started.
  const standIns = Object.fromEntries(
    dependencies.flatMap(({ name }) => [
      [`${name}.host`, name],
      [`${name}.port`, "0"],
    ]),
  );
  const written = workloadFor(options, context, standIns);
  if (!allowExternal) requireIsolable(resources.engine, reach);
  const [image, networks] = await Promise.all([
    obtainImage(resources.engine, containerOf(written).image ?? "", context, platform),
    createNetworks(resources, allowExternal),
  ]);
  if (!allowExternal) context.caveat(CUT_OFF);
  const beside =
    dependencies.length > 0
      ? await startDependencies(
          options,
          networks.at(-1)?.name ?? "",
          !written.template.spec.hostNetwork,
          resources,
          context,
        )
      : ALONE;
  const playing = {
    image,
    networks,
    port: port === "none" ? undefined : port,
    routingLagMs: routingLag ?? profiles.kubernetes.routingLagMs,
    allowExternal,
  };
  const workload = beside === ALONE ? written : workloadFor(options, context, beside.values);
  return { ...beside, blueprint: reading(options.manifest, () => playKubelet(workload, playing, context)) };
}
