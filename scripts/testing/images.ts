import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type Docker from "dockerode";
import { connectEngine } from "../../targets/drivers/container/engine.ts";
import { DISTROLESS_BASE, follow, inTemporaryFolder, makeBaseImages, NODE_BASE, tarOf } from "./base-images.ts";

export const REFERENCE_IMAGE = "gskit-test/reference";
const FAULTY = 'CMD ["node", "faulty.mjs"]';
const fromReference = (...lines: string[]): string => [`FROM ${REFERENCE_IMAGE}`, ...lines].join("\n");
const undeclared = (base: string): string => [`FROM ${base}`, "WORKDIR /app", "COPY . .", FAULTY].join("\n");

/** Each becomes the image gskit-test/NAME. */
const dockerfiles: Record<string, string> = {
  faulty: fromReference(FAULTY),
  // A second command keeps every shell from handing its place to the server, as dash never does.
  "shell-form": fromReference("CMD node faulty.mjs; exit"),
  "restart-loop": fromReference("CMD while :; do node faulty.mjs; sleep 1; done"),
  "script-without-exec": fromReference('CMD ["sh", "no-exec.sh"]'),
  "script-leaves-first": fromReference('CMD ["sh", "waits-once.sh"]'),
  "script-forwards": fromReference('CMD ["sh", "waits-twice.sh"]'),
  "npm-start": fromReference("ENV NPM_CONFIG_UPDATE_NOTIFIER=false", 'CMD ["npm", "start"]'),
  "stops-on-sigquit": fromReference("STOPSIGNAL 3", FAULTY),
  "two-ports": fromReference("EXPOSE 2000 9090", 'CMD ["node", "-r", "./metrics.cjs", "server.mjs"]'),
  "odd-start": fromReference('CMD ["node", "odd-start.cjs"]'),
  workers: fromReference('CMD ["node", "workers.cjs"]'),
  undeclared: undeclared(NODE_BASE),
  distroless: undeclared(DISTROLESS_BASE),
};

export async function buildImage(docker: Docker, folder: string, tag: string, dockerfile: string): Promise<void> {
  writeFileSync(join(folder, "Dockerfile"), dockerfile);
  writeFileSync(join(folder, ".dockerignore"), "Dockerfile\n");
  await follow(
    docker,
    await docker.buildImage(tarOf(folder), { t: tag, buildargs: { BASE: NODE_BASE }, forcerm: true }),
  );
}

export async function buildTestImages(): Promise<void> {
  const { docker } = await connectEngine(process.env);
  await makeBaseImages(docker);
  await inTemporaryFolder(async (folder) => {
    for (const source of ["dist/reference", "scripts/testing/fixtures"]) cpSync(source, folder, { recursive: true });
    await buildImage(docker, folder, REFERENCE_IMAGE, readFileSync("targets/reference/Dockerfile", "utf8"));
    for (const [name, dockerfile] of Object.entries(dockerfiles))
      await buildImage(docker, folder, `gskit-test/${name}`, dockerfile);
  });
}
