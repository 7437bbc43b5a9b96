import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ContainerInspectInfo, ImageInspectInfo } from "dockerode";
import { messageOf, RunError, UsageError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { whenAborted, within } from "../../../suites/model/waiting.ts";
import { formatDuration, listOf } from "../../../suites/model/words.ts";
import { Brood } from "../brood.ts";
import type { Attachment, Blueprint } from "../container/blueprint.ts";
import { CUT_OFF, requireIsolable } from "../container/isolation.ts";
import { besideHome, type Reach } from "../container/reach.ts";
import type { Resources } from "../container/resources.ts";
import { folderOf, removeContainer, sweepRun } from "../container/sweep.ts";
import { ContainerDependency } from "../dependencies/dependency.ts";
import { loadTestcontainers } from "../dependencies/library.ts";
import { Guard } from "../guard.ts";
import { lastLines } from "../program.ts";
import { ComposeClient } from "./client.ts";
import { refuseExternal } from "./external.ts";
import { refuseUnreadable } from "./limits.ts";
import { escaped, type Project, type Service } from "./model.ts";
import { networksOf, sandboxed } from "./sandbox.ts";
import { possibleSecrets, rawSecrets } from "./secrets.ts";
import { Storage } from "./storage.ts";
import { blueprintFrom } from "./template.ts";
import { withVariableContents } from "./variables.ts";

const FILE = "compose.json";

export interface ComposeOptions {
  readonly files: readonly string[];
  readonly service: string | undefined;
  /** Replaces the service's own. */
  readonly image: string | undefined;
  readonly allowExternal: boolean;
  readonly reach: Reach;
}

export interface OpenProject {
  readonly blueprint: Blueprint;
  readonly dependencies: readonly ContainerDependency[];
}

function withImage(project: Project, name: string, image: string | undefined): Project {
  if (!image) return project;
  const { build, ...service } = project.services[name] as Service;
  // A migration that is built from the same sources must run the same code.
  const isTwin = (other: Service): boolean =>
    (build ? JSON.stringify(other.build) === JSON.stringify(build) : false) ||
    (other.image !== undefined && other.image === service.image && build !== undefined);
  const services = Object.entries(project.services).map(([key, other]) => {
    const { build: _build, ...rest } = other;
    return [key, key === name || isTwin(other) ? { ...rest, image: escaped(image) } : other];
  });
  return { ...project, services: Object.fromEntries(services) };
}

/** One run's private copy of a Compose project. */
class Copy {
  readonly #client: ComposeClient;
  readonly #resources: Resources;
  readonly #context: RunContext;
  readonly #options: ComposeOptions;
  readonly #folder: string;

  constructor(
    client: ComposeClient,
    resources: Resources,
    context: RunContext,
    options: ComposeOptions,
    folder: string,
  ) {
    this.#client = client;
    this.#resources = resources;
    this.#context = context;
    this.#options = options;
    this.#folder = folder;
  }

  async #createNetworks({ services, networks = {} }: Project): Promise<Record<string, string>> {
    const names: Record<string, string> = {};
    for (const key of new Set(Object.values(services).flatMap((service) => Object.keys(networksOf(service))))) {
      const { external, name = key } = networks[key] ?? {};
      if (!this.#options.allowExternal)
        names[key] = await this.#resources.createClosedNetwork(key, { publishes: false });
      else names[key] = external ? name : await this.#resources.createNetwork(key);
    }
    return names;
  }

  /** Builds, pulls and creates every container, and starts none. */
  async #create(project: Project): Promise<Map<string, ContainerInspectInfo>> {
    const { name, engine } = this.#resources;
    const file = join(this.#folder, FILE);
    await writeFile(file, JSON.stringify(project));
    this.#resources.requireOpen();
    const { status, stdout, stderr } = await this.#client.run([`--file=${file}`, `--project-name=${name}`, "create"]);
    if (status !== 0) {
      // With no BuildKit, a failed build leaves the container of its last step.
      for (const [, id = ""] of `${stdout}${stderr}`.matchAll(/^ ---> Running in ([0-9a-f]{12})$/gm))
        await removeContainer(engine, engine.docker.getContainer(id));
      throw new RunError("Compose could not create the services:", lastLines(`${stdout}\n${stderr}`));
    }
    const filters = { label: [`com.docker.compose.project=${name}`] };
    const created = (await engine.ask("list containers", engine.docker.listContainers({ all: true, filters }))) ?? [];
    const states = await Promise.all(
      created.map(({ Id }) => engine.ask("inspect a container", engine.docker.getContainer(Id).inspect())),
    );
    return new Map(
      states.flatMap((state) => (state ? [[state.Config.Labels["com.docker.compose.service"] ?? "", state]] : [])),
    );
  }

  async #up(dependencies: readonly ContainerDependency[]): Promise<void> {
    if (dependencies.length === 0) return;
    const { signal, patienceMs, onProgress, defer } = this.#context;
    const names = dependencies.map(({ name }) => name);
    onProgress({ type: "activity", key: "compose", text: `Starting ${listOf(names)}` });
    const { DockerComposeEnvironment, Wait } = await loadTestcontainers(this.#resources.engine);
    await Promise.all(dependencies.map((dependency) => dependency.watch()));
    signal.throwIfAborted();
    const brood = new Brood();
    const guard = new Guard({ marker: brood.marker });
    const up = new DockerComposeEnvironment(this.#folder, FILE)
      .withNoRecreate()
      .withProjectName(this.#resources.name)
      .withEnvironment({ ...(this.#client.environment as Record<string, string>), ...brood.env })
      .withClientOptions({
        commandOptions: ["--no-build"],
        ...(this.#client.isStandalone && { executable: { executablePath: "docker-compose", standalone: true } }),
      })
      // gskit sweeps up by label, so Ryuk is not needed. It also waits by itself, in a way that Ctrl-C can end.
      .withAutoCleanup(false)
      .withDefaultWaitStrategy(Wait.forAll([]))
      .up(names)
      .then(
        () => "up",
        (error) => new Error(messageOf(error)),
      );
    // `up` cannot be cancelled. Where its process cannot be found, it fails once its containers are gone.
    defer(async () => {
      await guard.after(() => brood.kill());
      for (let tries = 0; tries < 10 && !(await within(tries === 0 ? 0 : 1000, up)); tries++)
        await sweepRun(this.#resources.engine, this.#resources.name);
    });

    const outcome = await within(patienceMs, Promise.race([up, whenAborted(signal)]));
    signal.throwIfAborted();
    if (outcome === "up") return void (await Promise.all(dependencies.map((dependency) => dependency.untilReady())));
    const reason =
      outcome instanceof Error
        ? (outcome.message.split("\n").at(-1) ?? "")
        : `they took over ${formatDuration(patienceMs)} (--ready-timeout)`;
    const blamed = dependencies.filter(({ name }) => reason.includes(`-${name}-`) || reason.includes(`"${name}"`));
    throw new RunError(
      `The dependencies did not start: ${reason.replaceAll(`${this.#resources.name}-`, "")}`,
      (blamed.length > 0 ? blamed : dependencies).flatMap(({ lastWords }) => lastWords),
    );
  }

  async #attachments(name: string, project: Project): Promise<readonly Attachment[]> {
    const own = Object.entries(project.services[name]?.networks ?? {}).map(([key, network]) => ({
      name: project.networks?.[key]?.name ?? key,
      // On the user's own network, the service's name would draw their traffic to gskit's copies.
      aliases: project.networks?.[key]?.name?.startsWith(this.#resources.name)
        ? [name, ...(network?.aliases ?? [])]
        : [],
    }));
    const { reach, allowExternal } = this.#options;
    const [first] = own;
    if (!first) return own;
    if (allowExternal) return besideHome(this.#resources.engine, own);
    if (reach === "direct") {
      // The network of gskit's own container would be a way out.
      if (this.#resources.engine.home) await this.#resources.join(first.name);
      return own;
    }
    return [{ name: await this.#resources.createClosedNetwork("gskit-door", { publishes: true }) }, ...own];
  }

  async open(original: Project, name: string): Promise<OpenProject> {
    const [resources, context] = [this.#resources, this.#context];
    const storage = new Storage(this.#folder);
    const networks = await this.#createNetworks(original);
    const project = await sandboxed(original, {
      resources,
      storage,
      networks,
      allowExternal: this.#options.allowExternal,
    });
    const [created] = await Promise.all([
      this.#create(project),
      Object.keys(project.services).length > 1 && loadTestcontainers(resources.engine),
    ]);
    if (!this.#options.allowExternal) context.caveat(CUT_OFF);
    await storage.fill(resources, (service) => created.get(service)?.Image ?? "", context);

    const conditions = Object.values(project.services).flatMap(({ depends_on = {} }) => Object.entries(depends_on));
    const dependencies = [...created]
      .filter(([key]) => key !== name)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([key, { Id }]) => {
        const completes = conditions.some(
          ([other, { condition }]) => other === key && condition === "service_completed_successfully",
        );
        return new ContainerDependency(key, Id, { completes }, resources.engine, context);
      });
    const [attachments] = await Promise.all([this.#attachments(name, project), this.#up(dependencies)]);
    const template = created.get(name) as ContainerInspectInfo;
    const image = (await resources.engine.ask(
      "inspect an image",
      resources.engine.docker.getImage(template.Image).inspect(),
    )) as ImageInspectInfo;
    return {
      blueprint: blueprintFrom(name, original.services[name] as Service, template, image, attachments),
      dependencies: dependencies.filter(({ isRunning }) => isRunning),
    };
  }
}

/** Starts what a service depends on, apart from the user's own copy of the project, and says how to start the service. */
export async function openProject(
  resources: Resources,
  options: ComposeOptions,
  context: RunContext,
): Promise<OpenProject> {
  const { files, allowExternal, reach } = options;
  context.onProgress({ type: "activity", key: "compose", text: `Preparing ${listOf(files)}` });
  const [client] = await Promise.all([ComposeClient.find(resources.engine, context), ...files.map(refuseUnreadable)]);
  context.conceal(await rawSecrets([...files, join(dirname(files[0] ?? ""), ".env")]));
  const { project: written, service } = await client.read(files, options.service).catch(async (error) => {
    const named = error instanceof UsageError ? (error.details.join("\n").match(/\/[^\s:"]+/g) ?? []) : [];
    context.conceal(await rawSecrets(named));
    throw error;
  });
  const folder = folderOf(resources.name);
  const guard = new Guard({ folder });
  context.defer(() => guard.after(() => rm(folder, { recursive: true, force: true })));
  await mkdir(folder, { mode: 0o700 });
  const project = await withVariableContents(written, service, files, client, folder);
  context.conceal(await possibleSecrets(project));

  const mode = project.services[service]?.network_mode ?? "";
  if (/^(service|container):/.test(mode))
    throw new UsageError(
      `${service} has network_mode: ${mode}, so its port is not its own. Give it a network in a second --compose file.`,
    );
  if (!allowExternal) {
    refuseExternal(project);
    requireIsolable(resources.engine, reach);
  }

  const opened = await new Copy(client, resources, context, options, folder).open(
    withImage(project, service, options.image),
    service,
  );
  context.onProgress({ type: "finished", key: "compose", text: `Prepared ${listOf(files)}` });
  return opened;
}
