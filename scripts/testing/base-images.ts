import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type Docker from "dockerode";

/** Node, npm and a shell. */
export const NODE_BASE = `gskit-test/node:${process.versions.node}`;
/** Node and nothing else. */
export const DISTROLESS_BASE = `gskit-test/distroless:${process.versions.node}`;

export async function follow(docker: Docker, messages: NodeJS.ReadableStream): Promise<void> {
  const output = await new Promise<{ error?: string }[]>((resolve, reject) =>
    docker.modem.followProgress(messages, (error, all) => (error ? reject(error) : resolve(all))),
  );
  const failure = output.find(({ error }) => error);
  if (failure) throw new Error(failure.error);
}

export function tarOf(folder: string): NodeJS.ReadableStream {
  return spawn("tar", ["-c", "-C", folder, "."], { env: { ...process.env, COPYFILE_DISABLE: "1" } }).stdout;
}

export async function inTemporaryFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "gskit-"));
  await work(folder).finally(() => rmSync(folder, { recursive: true }));
}

function place(root: string, source: string, destination: string): void {
  mkdirSync(dirname(join(root, destination)), { recursive: true });
  copyFileSync(source, join(root, destination));
}

function placeProgram(root: string, source: string, name: string): void {
  place(root, source, `/bin/${name}`);
  for (const [library] of execFileSync("ldd", [source], { encoding: "utf8" }).matchAll(/\/\S+/g))
    place(root, library, library);
  // Debian's own Node keeps some of its built-in modules outside the program.
  if (name === "node" && existsSync("/usr/share/nodejs/cjs-module-lexer")) {
    cpSync("/usr/share/nodejs", join(root, "usr/share/nodejs"), { recursive: true, dereference: true });
  }
}

function placeShellAndNpm(root: string): void {
  const pathOf = (name: string): string => realpathSync(execFileSync("which", [name], { encoding: "utf8" }).trim());
  for (const name of ["sh", "sleep"]) placeProgram(root, pathOf(name), name);
  cpSync(join(dirname(pathOf("npm")), ".."), join(root, "opt/npm"), { recursive: true, dereference: true });
  placeProgram(root, pathOf("env"), "env");
  mkdirSync(join(root, "usr/bin"), { recursive: true });
  symlinkSync("/bin/env", join(root, "usr/bin/env"));
  symlinkSync("/opt/npm/bin/npm-cli.js", join(root, "bin/npm"));
}

async function importFromThisMachine(docker: Docker, image: string): Promise<void> {
  await inTemporaryFolder(async (root) => {
    placeProgram(root, process.execPath, "node");
    if (image === NODE_BASE) placeShellAndNpm(root);
    const [repo, tag] = image.split(":");
    await follow(docker, await docker.importImage(tarOf(root), { repo, tag, changes: "ENV PATH=/bin" }));
  });
}

async function pullAs(docker: Docker, image: string): Promise<void> {
  await follow(docker, await docker.pull("node:20-slim"));
  const [repo = "", tag] = image.split(":");
  await docker.getImage("node:20-slim").tag({ repo, tag });
}

/** On Linux the bases are made from this machine's own programs, so they need no registry. */
export async function makeBaseImages(docker: Docker): Promise<void> {
  const existing = (await docker.listImages()).flatMap(({ RepoTags }) => RepoTags ?? []);
  const missing = [NODE_BASE, DISTROLESS_BASE].filter((image) => !existing.includes(image));
  await Promise.all(
    missing.map((image) => (process.platform === "linux" ? importFromThisMachine : pullAs)(docker, image)),
  );
}
