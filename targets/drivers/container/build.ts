import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { RunError, UsageError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { lastLines, runProgram } from "../program.ts";
import type { Engine } from "./engine.ts";

export interface Build {
  readonly folder: string;
  readonly dockerfile: string | undefined;
  readonly stage: string | undefined;
  readonly args: Readonly<Record<string, string>>;
  readonly platform: string | undefined;
}

/** The same for the same sources, so that the next run finds the layers cached, and never a name of the user's. */
export function builtImageName(label: string, sources: unknown): string {
  const hash = createHash("sha256").update(JSON.stringify(sources)).digest("hex").slice(0, 12);
  return `gskit-build/${
    label
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "image"
  }:${hash}`;
}

/** Builds with the docker command, the only client that has all of BuildKit and shows why a build failed. */
export async function buildImage(engine: Engine, build: Build, { signal, onProgress }: RunContext): Promise<string> {
  const folder = resolve(build.folder);
  const dockerfile = resolve(build.dockerfile ?? join(folder, "Dockerfile"));
  if (!existsSync(folder)) throw new UsageError(`--build finds no folder ${build.folder}.`);
  if (!existsSync(dockerfile))
    throw new UsageError(`${build.dockerfile ? "--dockerfile" : "--build"} finds no ${dockerfile}.`);

  const name = builtImageName(basename(folder), [folder, build]);
  const flags = [
    ...(build.stage ? [`--target=${build.stage}`] : []),
    ...(build.platform ? [`--platform=${build.platform}`] : []),
    ...Object.entries(build.args).map(([key, value]) => `--build-arg=${key}=${value}`),
  ];
  onProgress({ type: "activity", key: "build", text: `Building ${build.folder}` });
  const { status, stdout, stderr } = await runProgram(
    ["docker", "build", "--force-rm", `--tag=${name}`, `--file=${dockerfile}`, ...flags, folder],
    { signal, env: engine.clientEnvironment },
  );
  if (status === 127)
    throw new RunError("--build needs the docker command. Install it, or build the image and name it with --image.");
  if (status !== 0) throw new RunError(`The build of ${build.folder} failed:`, lastLines(`${stdout}\n${stderr}`));
  onProgress({ type: "finished", key: "build", text: `Built ${build.folder}` });
  return name;
}
