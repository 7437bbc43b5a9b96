import { execFile } from "node:child_process";
import { RunError } from "../../../suites/model/errors.ts";
import { readDockerConfig } from "./docker-config.ts";

/** The key under which the docker command files Docker Hub's login. */
const HUB = "https://index.docker.io/v1/";

export interface Credentials {
  readonly serveraddress: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly identitytoken?: string | undefined;
}

export function registryOf(image: string): string {
  const [first = "", ...rest] = image.split("/");
  const isHost = rest.length > 0 && (/[.:]/.test(first) || first === "localhost");
  return isHost && !/^(index\.)?docker\.io$/.test(first) ? first : HUB;
}

function hostOf(key: string): string {
  return key.replace(/^https?:\/\//, "").replace(/\/.*/, "");
}

function askHelper(helper: string, serveraddress: string): Promise<Credentials | undefined> {
  const program = `docker-credential-${helper}`;
  return new Promise((resolve, reject) => {
    const child = execFile(program, ["get"], { timeout: 60_000 }, (error, output) => {
      // Public images need no login, so a helper that has none, or is missing, is no reason to stop.
      if (error) return resolve(undefined);
      try {
        const { Username: username, Secret: secret } = JSON.parse(output);
        resolve(
          username === "<token>"
            ? { serveraddress, identitytoken: secret }
            : { serveraddress, username, password: secret },
        );
      } catch {
        reject(new RunError(`${program} did not answer with JSON.`));
      }
    });
    child.stdin?.on("error", () => resolve(undefined)).end(serveraddress);
  });
}

/** What `docker login` stored for an image's registry. */
export async function credentialsFor(image: string, env: NodeJS.ProcessEnv): Promise<Credentials | undefined> {
  const serveraddress = registryOf(image);
  const { credHelpers, credsStore, auths = {} } = readDockerConfig(env);
  const helper = credHelpers?.[serveraddress] ?? credsStore;
  const fromHelper = helper && (await askHelper(helper, serveraddress));
  if (fromHelper) return fromHelper;

  const [, stored] = Object.entries(auths).find(([key]) => hostOf(key) === hostOf(serveraddress)) ?? [];
  if (!stored) return undefined;
  const [, username = stored.username, password = stored.password] =
    /^([^:]*):(.*)/s.exec(Buffer.from(stored.auth ?? "", "base64").toString()) ?? [];
  return username || stored.identitytoken
    ? { serveraddress, username, password, identitytoken: stored.identitytoken }
    : undefined;
}
