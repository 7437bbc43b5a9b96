import { createInterface } from "node:readline";
import { addAbortSignal, type Readable } from "node:stream";
import type { ImageInspectInfo } from "dockerode";
import { RunError, UsageError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { engineMessage } from "./calls.ts";
import { credentialsFor } from "./credentials.ts";
import type { Engine } from "./engine.ts";

const REFERENCE = /^(?:[\w.-]+(?::\d+)?\/)?[a-z0-9][a-z0-9._/-]*(?::[\w][\w.-]*)?(?:@\w+:[0-9a-f]+)?$/;

interface PullMessage {
  readonly id?: string;
  readonly status?: string;
  readonly error?: string;
  readonly progressDetail?: { readonly current?: number };
}

type Watchers = Pick<RunContext, "signal" | "onProgress">;

async function pull(
  { docker }: Engine,
  image: string,
  { signal, onProgress }: Watchers,
  platform?: string,
): Promise<void> {
  const activity = { type: "activity", key: "pull", text: `Pulling ${image}` } as const;
  onProgress(activity);
  const authconfig = await credentialsFor(image, process.env);
  const downloaded = new Map<string, number>();
  const megabytes = (): string => `${([...downloaded.values()].reduce((a, b) => a + b, 0) / 1e6).toFixed(1)} MB`;
  try {
    const messages = (await docker.pull(image, {
      authconfig,
      abortSignal: signal,
      ...(platform && { platform }),
    })) as Readable;
    for await (const line of createInterface({ input: addAbortSignal(signal, messages) })) {
      const { id = "", status, error, progressDetail } = JSON.parse(line || "{}") as PullMessage;
      if (error) throw new Error(error);
      if (status === "Downloading") downloaded.set(id, progressDetail?.current ?? 0);
      onProgress({ ...activity, detail: `${megabytes()} downloaded` });
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new RunError(`The engine has no image ${image}, and could not pull it: ${engineMessage(error)}`, [
      `Check the name, build the image first, or ${authconfig ? "renew your login" : "log in"} with \`docker login\`.`,
    ]);
  }
  onProgress({ type: "finished", key: "pull", text: `Pulled ${image}` });
}

function isFor({ Os, Architecture }: ImageInspectInfo, platform: string): boolean {
  return `${platform.replace("x86_64", "amd64").replace("aarch64", "arm64")}/`.startsWith(`${Os}/${Architecture}/`);
}

/** Describes an image, pulling it first if the engine lacks it. */
export async function obtainImage(
  engine: Engine,
  image: string,
  watchers: Watchers,
  platform?: string,
): Promise<ImageInspectInfo> {
  if (!REFERENCE.test(image) || image.includes("..")) {
    throw new UsageError(
      `"${image}" is not an image name. Names are lower-case, such as myapp or ghcr.io/team/myapp:1.2.`,
    );
  }
  const inspect = (): Promise<ImageInspectInfo | undefined> =>
    engine.ask(`inspect ${image}`, engine.docker.getImage(image).inspect(), 404);
  const local = await inspect();
  if (local && platform && !isFor(local, platform)) {
    // Pulling would move the user's own tag to another image.
    throw new RunError(
      `The engine's ${image} is for ${local.Os}/${local.Architecture}, not ${platform}. Pull or build it for ${platform} first.`,
    );
  }
  const found = local ?? (await pull(engine, image, watchers, platform).then(inspect));
  if (!found) throw new RunError(`The engine still has no image ${image} after pulling it.`);
  return found;
}
