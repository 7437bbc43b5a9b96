import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import type Docker from "dockerode";
import { inTemporaryFolder, NODE_BASE } from "../testing/base-images.ts";
import { buildImage } from "../testing/images.ts";

export const RUNNER_IMAGE = "gskit-test/runner";

/** What the Dockerfile makes, without the docker command, and from this checkout's own node_modules, since builds here have no network. */
export function buildRunnerImage(docker: Docker): Promise<void> {
  return inTemporaryFolder(async (folder) => {
    const packages = execFileSync(
      "npm",
      ["ls", "--all", "--parseable", "--omit=dev", "--omit=optional", "--omit=peer"],
      { encoding: "utf8" },
    )
      .trim()
      .split("\n")
      .slice(1);
    const isNeeded = (path: string): boolean => !/\.(d\.ts|map|md)$/.test(path);
    for (const path of ["package.json", "dist", ...packages.map((each) => relative(".", each))])
      cpSync(path, join(folder, "opt/gskit", path), { recursive: true, filter: isNeeded });
    mkdirSync(join(folder, "bin"));
    symlinkSync("/opt/gskit/dist/gskit.js", join(folder, "bin/gskit"));
    await buildImage(docker, folder, RUNNER_IMAGE, `FROM ${NODE_BASE}\nCOPY . /`);
  });
}
