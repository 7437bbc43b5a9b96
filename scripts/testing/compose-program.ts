import { execFile } from "node:child_process";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";

const CACHE = resolve("node_modules/.cache/compose");
const execute = promisify(execFile);

async function isCompose(program: string, ...args: string[]): Promise<boolean> {
  const { stdout } = await execute(program, [...args, "version", "--short"]).catch(() => ({ stdout: "" }));
  // conda-forge's build gives its version as "dev", so only version 1 is ruled out.
  return stdout !== "" && !/^v?1\./.test(stdout);
}

async function install(): Promise<void> {
  const args = ["create", "--yes", "--quiet", "--prefix", CACHE, "--override-channels", "--channel", "conda-forge"];
  await execute("micromamba", [...args, "docker-compose>=2"]).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") console.error(error.message);
  });
}

/** Says whether Compose 2 or later can be run. If need be, installs conda-forge's and puts it on this process's PATH. */
export async function findCompose(): Promise<boolean> {
  if ((await isCompose("docker", "compose")) || (await isCompose("docker-compose"))) return true;
  const bin = join(CACHE, "bin");
  if (!(await isCompose(join(bin, "docker-compose")))) await install();
  process.env.PATH = `${bin}${delimiter}${process.env.PATH}`;
  return isCompose("docker-compose");
}
