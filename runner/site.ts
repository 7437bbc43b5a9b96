import { existsSync } from "node:fs";
import { UsageError } from "../suites/model/errors.ts";
import { profiles } from "../suites/model/profiles.ts";
import { fill, placeholdersIn, type Values } from "../suites/model/step.ts";
import type { Dependency, RunContext, Surroundings } from "../suites/model/surroundings.ts";
import type { Driver } from "../suites/model/target.ts";
import { whenAborted, within } from "../suites/model/waiting.ts";
import type { Attachment, Blueprint } from "../targets/drivers/container/blueprint.ts";
import type { Resources } from "../targets/drivers/container/resources.ts";
import type { StartedDependency } from "../targets/drivers/dependencies/listed.ts";
import { runShell } from "../targets/drivers/program.ts";
import { isLocal } from "./options/contradictions.ts";
import { environmentOf } from "./options/parse.ts";
import type { Options } from "./options/table.ts";
import { mayHavePort } from "./settings.ts";

// Drivers are loaded only when needed: the engine's client and testcontainers take a while to import.

/** How long an interrupted set-up may take to notice, so that it makes nothing after the cleanup. */
const WIND_DOWN_MS = 3000;

/** A way to start the target, with all that it needs already running. */
export interface Site {
  readonly driver: Driver;
  readonly surroundings: Surroundings;
}

interface Opened {
  readonly driver: Driver;
  readonly dependencies: readonly Dependency[];
  /** `{{NAME.host}}` and `{{NAME.port}}` for each listed dependency, as the target sees it. */
  readonly values: Values;
}

async function openEngine(context: RunContext): Promise<Resources> {
  const [{ connectEngine }, { Resources }] = await Promise.all([
    import("../targets/drivers/container/engine.ts"),
    import("../targets/drivers/container/resources.ts"),
  ]);
  return new Resources(await connectEngine(process.env), context);
}

async function startDependencies(
  { dependencies }: Options,
  resources: Resources,
  context: RunContext,
): Promise<{ network?: string; started: StartedDependency[] }> {
  if (dependencies.length === 0) return { started: [] };
  const { startListed } = await import("../targets/drivers/dependencies/listed.ts");
  const listed = dependencies.map((each) => ({
    ...each,
    image: each.image ?? "",
    command: each.command ?? [],
    env: environmentOf(each),
  }));
  return startListed(listed, resources, context);
}

function addressValues(started: readonly StartedDependency[], isBeside: boolean): Values {
  return Object.fromEntries(
    started.flatMap(({ dependency, port }) => {
      const address = isBeside
        ? { host: dependency.name, port }
        : port === undefined
          ? undefined
          : dependency.reach(port);
      return Object.entries(address ?? {}).flatMap(([part, value]) =>
        value ? [[`${dependency.name}.${part}`, String(value)]] : [],
      );
    }),
  );
}

/** The target's variables and command, with the addresses of its dependencies filled in. */
function launchOf(options: Options, values: Values): { env: Record<string, string>; command: string[] } {
  const filled = (text: string): string => {
    const isAddress = (name: string): boolean => /^[\w-]+\.(host|port)$/.test(name);
    const unknown = placeholdersIn(text).find((name) => isAddress(name) && !(name in values));
    if (unknown)
      throw new UsageError(`{{${unknown}}} is not known. It needs a dependency of that name, with a \`port\`.`);
    return fill(text, values);
  };
  const env = Object.entries(environmentOf(options)).map(([name, value]) => [name, filled(value)]);
  return { env: Object.fromEntries(env), command: (options.command ?? []).map(filled) };
}

async function openProcess(options: Options, context: RunContext): Promise<Opened> {
  const { workdir: cwd, profile, dependencies } = options;
  if (cwd && !existsSync(cwd)) throw new UsageError(`--workdir finds no folder ${cwd}.`);
  const { started } =
    dependencies.length > 0 ? await startDependencies(options, await openEngine(context), context) : { started: [] };
  const values = addressValues(started, false);
  const { ProcessDriver } = await import("../targets/drivers/process/driver.ts");
  const port = mayHavePort(options) ? options.port : "none";
  const driver = new ProcessDriver(
    { ...launchOf(options, values), port, cwd, receivers: profiles[profile].receivers },
    context,
  );
  return { driver, dependencies: started.map(({ dependency }) => dependency), values };
}

type Planned = Omit<Opened, "driver"> & { readonly blueprint: Blueprint };

async function planImage(options: Options, resources: Resources, context: RunContext): Promise<Planned> {
  const { build, dockerfile, buildStage, buildArg, platform, network } = options;
  const [{ buildImage }, { obtainImage }, { blueprintOf }, { besideHome }] = await Promise.all([
    import("../targets/drivers/container/build.ts"),
    import("../targets/drivers/container/image.ts"),
    import("../targets/drivers/container/blueprint.ts"),
    import("../targets/drivers/container/reach.ts"),
  ]);
  const obtain = async (): Promise<Blueprint["image"]> => {
    const built =
      build &&
      (await buildImage(
        resources.engine,
        { folder: build, dockerfile, stage: buildStage, args: Object.fromEntries(buildArg), platform },
        context,
      ));
    return obtainImage(resources.engine, built ?? options.image ?? "", context, platform);
  };
  const [image, listed] = await Promise.all([obtain(), startDependencies(options, resources, context)]);
  const usesHost = network === "host";
  const networks = (usesHost ? [network] : [listed.network, network]).flatMap((name): Attachment[] =>
    name ? [{ name }] : [],
  );
  return {
    blueprint: blueprintOf(options.image ?? `the build of ${build}`, image, besideHome(resources.engine, networks)),
    dependencies: listed.started.map(({ dependency }) => dependency),
    values: addressValues(listed.started, !usesHost),
  };
}

async function openContainer(options: Options, context: RunContext): Promise<Opened> {
  const [resources, { ContainerDriver }, { withOverrides }, { reachFor }] = await Promise.all([
    openEngine(context),
    import("../targets/drivers/container/driver.ts"),
    import("../targets/drivers/container/blueprint.ts"),
    import("../targets/drivers/container/reach.ts"),
  ]);
  const { compose: files, service, image, allowExternal, readyHealthcheck, profile } = options;
  const reach = reachFor(resources.engine, options.reach);
  const planProject = async (): Promise<Planned> => {
    const { openProject } = await import("../targets/drivers/compose/project.ts");
    return { ...(await openProject(resources, { files, service, image, allowExternal, reach }, context)), values: {} };
  };
  const { blueprint, dependencies, values } = await (files.length > 0
    ? planProject()
    : planImage(options, resources, context));
  const config = withOverrides(blueprint.config, { ...options, ...launchOf(options, values) });
  const port = mayHavePort(options, blueprint.deployment) ? options.port : "none";
  const signalsAll = profiles[profile].receivers !== "first";
  return {
    driver: new ContainerDriver(
      resources,
      { ...blueprint, config },
      { port, reach, signalsAll, readyHealthcheck },
      context,
    ),
    dependencies,
    values,
  };
}

/** Gets the target ready to be started. `folder` is where `run` steps start. */
export async function openSite(options: Options, folder: string, context: RunContext): Promise<Site> {
  const opening = (isLocal(options) ? openProcess : openContainer)(options, context);
  const opened = await Promise.race([opening, whenAborted(context.signal)]);
  if (!opened) {
    await within(WIND_DOWN_MS, Promise.allSettled([opening]));
    throw context.signal.reason;
  }
  const { driver, dependencies, values } = opened;
  const surroundings: Surroundings = {
    dependencies,
    runHere: (command) =>
      runShell(fill(command, values), { cwd: folder, signal: context.signal, limitMs: context.patienceMs }),
    runTask: (command) => driver.runTask(command),
  };
  return { driver, surroundings };
}
