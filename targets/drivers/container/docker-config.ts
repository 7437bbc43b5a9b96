import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, UsageError } from "../../../suites/model/errors.ts";

export interface DockerConfig {
  readonly currentContext?: string;
  readonly credsStore?: string;
  readonly credHelpers?: Readonly<Record<string, string>>;
  readonly auths?: Readonly<
    Record<string, { auth?: string; identitytoken?: string; username?: string; password?: string }>
  >;
}

export function configFolder(env: NodeJS.ProcessEnv): string {
  return env.DOCKER_CONFIG || join(homedir(), ".docker");
}

export function readJson<T>(path: string): T | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || "{}") ?? undefined;
  } catch (error) {
    // A parser's message quotes the text, which may hold credentials.
    throw new UsageError(
      `Cannot read ${path}: ${error instanceof SyntaxError ? "it is not valid JSON" : messageOf(error)}.`,
    );
  }
}

export function readDockerConfig(env: NodeJS.ProcessEnv): DockerConfig {
  return readJson<DockerConfig>(join(configFolder(env), "config.json")) ?? {};
}
