// Runs the tests beside a Docker engine: the one that is there, or a private one, or none.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { messageOf } from "../suites/model/errors.ts";
import { connectEngine } from "../targets/drivers/container/engine.ts";
import { findCompose } from "./testing/compose-program.ts";
import { isPrivateEngine, makeDebianBase } from "./testing/example-images.ts";

function run(command: readonly string[], env: NodeJS.ProcessEnv = {}): number {
  const [program = "", ...args] = command;
  return spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } }).status ?? 1;
}

function has(program: string): boolean {
  return spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
}

const canInstall = process.getuid?.() === 0 && existsSync("/etc/debian_version");
const skipped = new Map<string, string>();

/** The command prefix that puts the tests next to an engine. */
async function findEngine(): Promise<string[]> {
  try {
    const { isAdjacent } = await connectEngine(process.env);
    if (!isAdjacent)
      skipped.set("adjacent", "tests that reach containers directly: the engine's network is not this machine's");
    return [];
  } catch (error) {
    console.log(messageOf(error));
    if (canInstall) {
      console.log("Running as root on Debian: installing and starting a private engine for the tests.");
      if (run(["scripts/with-docker", "--is-up"]) !== 0)
        process.on("exit", () => run(["scripts/with-docker", "--stop"]));
      if (run(["scripts/with-docker", "true"]) === 0) return ["scripts/with-docker"];
    }
    skipped.set("engine", "container tests: there is no Docker engine, and a private one needs root on Debian");
    return [];
  }
}

function findProgram(need: string, program: string, debianPackage: string, tests: string): void {
  if (!has(program) && canInstall) run(["scripts/apt-install", debianPackage]);
  if (!has(program)) skipped.set(need, `${tests}: ${program} is not installed`);
}

/** Both steps download, so they run here and not beside the private engine. */
async function prepareExamples(onPrivateEngine: boolean): Promise<void> {
  const lack = (reason: string): void => void skipped.set("compose", `Compose tests: ${reason}`);
  if (!has("docker")) return lack("the docker client is not installed");
  const [hasCompose, hasBase] = await Promise.all([findCompose(), !onPrivateEngine || makeDebianBase()]);
  if (!hasBase) lack("the image with PostgreSQL and Redis could not be made");
  if (!hasCompose) lack("Docker Compose 2 or later is not installed, and micromamba could not provide it");
}

findProgram("registry", "docker-registry", "docker-registry", "tests that pull an image");
findProgram("ps", "ps", "procps", "tests of a local process tree");
findProgram("openssl", "openssl", "openssl", "tests over TLS");
findProgram("time", "/usr/bin/time", "time", "tests of peak memory");
findProgram("go", "go", "golang-go", "tests of the Go mistakes");
findProgram("chromium", "chromium", "chromium", "tests of the HTML report");
const enginePrefix = await findEngine();
if (skipped.has("engine")) skipped.set("compose", "Compose tests: there is no Docker engine");
else await prepareExamples(enginePrefix.length > 0 || isPrivateEngine);

if (process.env.GSKIT_SKIP_NOTHING && skipped.size > 0) {
  console.error(`No test may be skipped here, but these would be:\n${[...skipped.values()].join("\n")}`);
  process.exit(1);
}
const status = run([...enginePrefix, "npx", "vitest", "run", ...process.argv.slice(2)], {
  GSKIT_LACKS: [...skipped.keys()].join(","),
});
for (const reason of skipped.values()) console.log(`Skipped ${reason}.`);
process.exit(status);
