import { RunError } from "../../../suites/model/errors.ts";
import { engineMessage } from "../container/calls.ts";
import type { Engine } from "../container/engine.ts";

type Library = typeof import("testcontainers");

/**
 * Loads testcontainers, on the engine that gskit uses. It ignores Docker contexts, and reads its settings
 * once from the environment, so they are put there for that moment.
 */
export async function loadTestcontainers(engine: Engine): Promise<Library> {
  const library = await import("testcontainers");
  // With a host to go by, it starts no helper container to look for one.
  const settings = { TESTCONTAINERS_HOST_OVERRIDE: engine.remoteHost ?? "127.0.0.1", ...engine.clientEnvironment };
  const added = Object.entries(settings).filter(([name]) => !process.env[name]);
  Object.assign(process.env, Object.fromEntries(added));
  try {
    const [theirs, ours] = await Promise.all([
      library.getContainerRuntimeClient().then(({ container }) => container.dockerode.info()),
      engine.docker.info(),
    ]);
    // Podman makes up a new id for each answer.
    const marks = engine.isPodman ? ["Name", "DockerRootDir"] : ["ID"];
    if (marks.some((mark) => theirs[mark] !== ours[mark]))
      throw new Error("~/.testcontainers.properties names another engine. Set DOCKER_HOST to that one");
    return library;
  } catch (error) {
    throw new RunError(`testcontainers cannot use the engine: ${engineMessage(error)}.`);
  } finally {
    for (const [name] of added) delete process.env[name];
  }
}
