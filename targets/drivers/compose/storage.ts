import { constants, type Stats } from "node:fs";
import { access, chmod, chown, copyFile, lstat, readdir, realpath, stat, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { Readable } from "node:stream";
import type { ContainerCreateOptions } from "dockerode";
import { pack } from "tar-fs";
import { messageOf, RunError, UsageError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { engineMessage } from "../container/calls.ts";
import type { Resources } from "../container/resources.ts";
import { removeContainer } from "../container/sweep.ts";
import { isChannel } from "./external.ts";
import { type Content, escaped, literal, type Mount } from "./model.ts";
import { inlineContent } from "./secrets.ts";

const MOST_BYTES = 2 * 1024 ** 3;
const MOST_FILES = 200_000;

interface Seed {
  readonly volume: string;
  /** A service that mounts it, whose image can stand in while it is filled. */
  readonly service: string;
  /** Folders that another mount covers wherever this one is mounted, such as node_modules. */
  covered: readonly string[];
}

/** The entries to copy, parents first. Throws if they cannot all be read, or are too many. */
async function listCopyable(root: string, covered: readonly string[]): Promise<string[]> {
  const entries = ["."];
  let bytes = 0;
  const visit = async (folder: string): Promise<void> => {
    const names = (await readdir(join(root, folder))).map((name) => posix.join(folder, name));
    const infos = await Promise.all(names.map((name) => lstat(join(root, name))));
    for (const [index, name] of names.entries()) {
      const info = infos[index] as Stats;
      if (!info.isFile() && !info.isDirectory() && !info.isSymbolicLink()) continue;
      bytes += info.size;
      if (entries.push(name) > MOST_FILES || bytes > MOST_BYTES)
        throw new Error("it holds over 2 GiB or 200,000 files");
      if (info.isFile() && !(info.mode & constants.S_IROTH)) await access(join(root, name), constants.R_OK);
      if (info.isDirectory() && !covered.includes(name)) await visit(name);
    }
  };
  await visit(".");
  return entries;
}

/** Stands throwaway copies in for whatever a project could write to on this machine. */
export class Storage {
  readonly #folder: string;
  readonly #seeds = new Map<string, Seed>();
  readonly #files = new Map<string, string>();

  /** `folder` is private to this run. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The volumes that stand in for folders, by their keys in the project. */
  get volumes(): string[] {
    return [...this.#seeds.values()].map(({ volume }) => volume);
  }

  async #copyOf(source: string, info: Stats): Promise<string> {
    const known = this.#files.get(source);
    if (known) return known;
    const copy = join(this.#folder, `file-${this.#files.size}`);
    this.#files.set(source, copy);
    await copyFile(source, copy).catch((error) => {
      throw new UsageError(`Cannot make a throwaway copy of ${source}: ${messageOf(error)}. Mount it read-only.`);
    });
    if (process.getuid?.() === 0) await chown(copy, info.uid, info.gid);
    return copy;
  }

  /** `isShared` says that something may write to this source, so that a reader of it must see the copy too. */
  async replace(mount: Mount, service: string, siblings: readonly Mount[], isShared: boolean): Promise<Mount> {
    if (mount.type !== "bind" || isChannel(mount)) return mount;
    const source = literal(mount.source ?? "");
    const info = await stat(source).catch(() => undefined);
    // The engine would create a source that is missing.
    if (info && mount.read_only && !isShared) return mount;
    if (info?.isFile()) return { ...mount, source: escaped(await this.#copyOf(source, info)) };

    const covered = siblings.map(({ target }) => posix.relative(mount.target, target));
    const seed = this.#seeds.get(source) ?? { volume: `gskit-copy-${this.#seeds.size}`, service, covered };
    seed.covered = seed.covered.filter((path) => covered.includes(path));
    this.#seeds.set(source, seed);
    return {
      type: "volume",
      source: seed.volume,
      target: mount.target,
      read_only: mount.read_only ?? false,
      volume: { nocopy: Boolean(info) },
    };
  }

  /** Compose copies inline secrets into the containers that it starts, which the target's are not. */
  async asFile(kind: string, key: string, content: Content): Promise<Content> {
    if (content.file || content.external) return content;
    const text = inlineContent(content);
    if (text === undefined) return content;
    const file = join(this.#folder, `${kind}-${key}`);
    await writeFile(file, text);
    await chmod(file, 0o444);
    return { file: escaped(file) };
  }

  /** Fills the volumes, each through a container that is never started. */
  async fill(resources: Resources, imageOf: (service: string) => string, context: RunContext): Promise<void> {
    const { docker, ask } = resources.engine;
    for (const [source, { volume, service, covered }] of this.#seeds) {
      const root = await realpath(source).catch(() => undefined);
      const entries =
        root &&
        (await listCopyable(root, covered).catch((error) =>
          context.note(
            `${source} was not copied, since ${messageOf(error)}. ${service} got an empty folder in its place; mount it read-only to share it.`,
          ),
        ));
      if (!root || !entries) continue;
      context.signal.throwIfAborted();
      context.onProgress({ type: "activity", key: "compose", text: `Copying ${source}` });
      const config: ContainerCreateOptions = {
        Image: imageOf(service),
        Cmd: ["never-run"],
        Labels: resources.labels,
        HostConfig: { Binds: [`${resources.name}_${volume}:/gskit/copy:nocopy`], NetworkMode: "none" },
      };
      const container = await ask("create a container", docker.createContainer(config));
      if (!container) continue;
      const wanted = new Set(entries.map((entry) => join(root, entry)));
      const archive = pack(root, {
        ignore: (path) => !wanted.has(path),
        strict: false,
        map: (header) => ({ ...header, name: posix.join("copy", header.name) }),
      });
      const broken = new Promise<never>((_, reject) => archive.on("error", reject));
      const copied = container.putArchive(Readable.from(archive as AsyncIterable<Buffer>), {
        path: "/gskit",
        abortSignal: context.signal,
      });
      await Promise.race([copied, broken]).catch((error) => {
        context.signal.throwIfAborted();
        throw new RunError(`Could not copy ${source}: ${engineMessage(error)}`);
      });
      await removeContainer(resources.engine, container);
    }
  }
}
