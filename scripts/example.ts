// Tests an example where no image registry can be reached, on the private engine. Needs root on Debian.
//
//   npx tsx scripts/example.ts orders|mailer [GSKIT FLAG...]
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { connectEngine } from "../targets/drivers/container/engine.ts";
import { makeBaseImages } from "./testing/base-images.ts";
import { findCompose } from "./testing/compose-program.ts";
import { isPrivateEngine, makeDebianBase, OFFLINE_ENV } from "./testing/example-images.ts";

function run(program: string, ...args: string[]): number {
  return spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...OFFLINE_ENV } }).status ?? 4;
}

function fail(status: number, message: string): never {
  console.error(message);
  process.exit(status);
}

const [name, ...flags] = process.argv.slice(2);
const config = `targets/examples/${name}/gskit.yaml`;
if (!existsSync(config)) fail(2, "usage, from the repository's root: scripts/example.ts orders|mailer [FLAG...]");

if (!isPrivateEngine && run("scripts/with-docker", "--is-up") !== 0)
  process.on("exit", () => run("scripts/with-docker", "--stop"));
const [hasCompose, hasBase] = await Promise.all([findCompose(), makeDebianBase()]);
if (!hasCompose) fail(4, "Install Docker Compose 2 or later, or micromamba.");
if (!hasBase) fail(4, "The image with PostgreSQL and Redis could not be made.");
// The downloads are done, so carry on beside the engine.
if (!isPrivateEngine)
  process.exit(run("scripts/with-docker", process.execPath, ...process.execArgv, ...process.argv.slice(1)));

await makeBaseImages((await connectEngine(process.env)).docker);
process.exit(run("dist/gskit.js", "test", "--config", config, ...flags));
