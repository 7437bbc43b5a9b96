import { profiles } from "../../suites/model/profiles.ts";
import type { RunContext } from "../../suites/model/surroundings.ts";
import {
  type Attachment,
  type Blueprint,
  blueprintOf,
  withOverrides,
} from "../../targets/drivers/container/blueprint.ts";
import { buildImage } from "../../targets/drivers/container/build.ts";
import { ContainerDriver } from "../../targets/drivers/container/driver.ts";
import { connectEngine } from "../../targets/drivers/container/engine.ts";
import { obtainImage } from "../../targets/drivers/container/image.ts";
import { besideHome, type Reach, reachFor } from "../../targets/drivers/container/reach.ts";
import { Resources } from "../../targets/drivers/container/resources.ts";
import type { Options } from "../options/table.ts";
import { mayHavePort } from "../settings.ts";
import { ALONE, launchOf, type Opened, type Planned } from "./launch.ts";
import { startDependencies } from "./listed.ts";

async function planImage(options: Options, resources: Resources, context: RunContext): Promise<Planned> {
  const { build, dockerfile, buildStage: stage, buildArg, platform, network, dependencies } = options;
  const obtain = async (): Promise<Blueprint["image"]> => {
    const built =
      build &&
      (await buildImage(
        resources.engine,
        { folder: build, dockerfile, stage, args: Object.fromEntries(buildArg), platform },
        context,
      ));
    return obtainImage(resources.engine, built ?? options.image ?? "", context, platform);
  };
  const usesHost = network === "host";
  const shared = dependencies.length > 0 ? await resources.createNetwork("default") : undefined;
  const [image, beside] = await Promise.all([
    obtain(),
    shared ? startDependencies(options, shared, !usesHost, resources, context) : ALONE,
  ]);
  const networks = (usesHost ? [network] : [shared, network]).flatMap((name): Attachment[] => (name ? [{ name }] : []));
  return {
    ...beside,
    blueprint: blueprintOf(options.image ?? `the build of ${build}`, image, besideHome(resources.engine, networks)),
  };
}

async function plan(options: Options, resources: Resources, reach: Reach, context: RunContext): Promise<Planned> {
  const { compose: files, service, image, allowExternal, manifest } = options;
  if (manifest) return (await import("./manifest.ts")).planManifest(options, resources, reach, context);
  if (files.length === 0) return planImage(options, resources, context);
  const { openProject } = await import("../../targets/drivers/compose/project.ts");
  return { ...(await openProject(resources, { files, service, image, allowExternal, reach }, context)), values: {} };
}

export async function openContainer(options: Options, context: RunContext): Promise<Opened> {
  const resources = await Resources.open(await connectEngine(process.env), context);
  const reach = reachFor(resources.engine, options.reach);
  const { blueprint, ...beside } = await plan(options, resources, reach, context);
  const config = withOverrides(blueprint.config, { ...options, ...launchOf(options, beside.values) });
  const port = mayHavePort(options, blueprint.deployment) ? options.port : "none";
  const settings = {
    port,
    reach,
    signalsAll: profiles[options.profile].receivers !== "first",
    readyHealthcheck: options.readyHealthcheck,
  };
  return { ...beside, driver: new ContainerDriver(resources, { ...blueprint, config }, settings, context) };
}
