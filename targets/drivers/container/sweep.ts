import { readlink, rm } from "node:fs/promises";
import { hostname, tmpdir, uptime } from "node:os";
import { join } from "node:path";
import type { Container } from "dockerode";
import { readProc } from "../proc.ts";
import type { Engine } from "./engine.ts";

const RUN = "dev.gskit.run";
type Labels = Readonly<Record<string, string>>;

/** A process id means something only on one machine, in one boot and one namespace. */
async function whereAmI(): Promise<Labels> {
  return {
    "dev.gskit.host": hostname(),
    "dev.gskit.boot": (await readProc("sys/kernel/random/boot_id")).trim(),
    "dev.gskit.pid-namespace": await readlink("/proc/self/ns/pid").catch(() => ""),
  };
}

/** What marks everything that a run makes, and lets a later run tell whether this one is alive. */
export async function labelsFor({ home }: Engine, run: string): Promise<Labels> {
  return {
    ...(await whereAmI()),
    ...(home && { "dev.gskit.home": home.id }),
    "dev.gskit.pid": String(process.pid),
    "dev.gskit.began": String(Date.now()),
    [RUN]: run,
  };
}

/** Where a run may keep files of its own. */
export function folderOf(run: string): string {
  return join(tmpdir(), run);
}

export async function removeContainer({ ask }: Engine, container: Container): Promise<void> {
  await ask("remove a container", container.remove({ force: true, v: true }), 404, 409);
}

async function find({ docker, ask }: Engine, label: string) {
  const filters = { label: [label] };
  const [containers = [], networks = [], volumes] = await Promise.all([
    ask("list containers", docker.listContainers({ all: true, filters })),
    ask("list networks", docker.listNetworks({ filters })),
    ask("list volumes", docker.listVolumes({ filters })),
  ]);
  return { containers, networks, volumes: volumes?.Volumes ?? [] };
}

export async function sweepRun(engine: Engine, run: string): Promise<void> {
  const { docker, ask, home } = engine;
  const { containers, networks, volumes } = await find(engine, `${RUN}=${run}`);
  await Promise.all(containers.map(({ Id }) => removeContainer(engine, docker.getContainer(Id))));
  await Promise.all([
    ...networks.map(async ({ Id }) => {
      const network = docker.getNetwork(Id);
      // Before a network can go, gskit's own container has to leave it, if it joined.
      if (home) await ask("leave a network", network.disconnect({ Container: home.id, Force: true }), 403, 404, 500);
      await ask("remove a network", network.remove(), 404);
    }),
    ...volumes.map(({ Name }) => ask("remove a volume", docker.getVolume(Name).remove(), 404)),
  ]);
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** False wherever it is in doubt, as for a run on another machine. */
async function isDead({ docker, ask, remoteHost }: Engine, labels: Labels, here: Labels): Promise<boolean> {
  const same = (name: string): boolean => labels[`dev.gskit.${name}`] === here[`dev.gskit.${name}`];
  const { "dev.gskit.home": home, "dev.gskit.boot": boot, "dev.gskit.pid": pid, "dev.gskit.began": began } = labels;
  if (home && !(await ask("inspect a container", docker.getContainer(home).inspect(), 404))?.State.Running) return true;
  if (!same("host")) return false;
  if (same("boot")) return Boolean(boot || !remoteHost) && same("pid-namespace") && isGone(Number(pid));
  return Boolean(boot && here["dev.gskit.boot"]) && !remoteHost && Number(began) < Date.now() - 1000 * uptime();
}

/** Removes what runs left that died with their guard, as in a power cut. */
export async function sweepDeadRuns(engine: Engine): Promise<void> {
  const [found, here] = await Promise.all([find(engine, RUN), whereAmI()]);
  const runs = new Map(
    Object.values(found).flatMap((all) => all.map(({ Labels }) => [Labels?.[RUN], Labels] as const)),
  );
  await Promise.allSettled(
    [...runs].map(async ([run = "", labels]) => {
      if (!labels || !(await isDead(engine, labels, here))) return;
      // Anyone can write a label, so it is trusted as a path only if it is a name that gskit gives.
      if (/^gskit-[0-9a-f]{12}$/.test(run)) await rm(folderOf(run), { recursive: true, force: true });
      await sweepRun(engine, run);
    }),
  );
}
