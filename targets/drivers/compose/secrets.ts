import { readFile, stat } from "node:fs/promises";
import { type Content, literal, type Project, variablesOf } from "./model.ts";

const LARGEST_SECRET = 64 * 1024;

/** The text of a secret or config that is not a file. */
export function inlineContent({ content, environment }: Content): string | undefined {
  return content === undefined ? environment && process.env[environment] : literal(content);
}

async function contentOf(secret: Content): Promise<string> {
  const file = secret.file && literal(secret.file);
  if (!file) return inlineContent(secret) ?? "";
  // Compose reports a file that is missing, and one that only the container can read cannot be masked.
  const info = await stat(file).catch(() => undefined);
  return info?.isFile() && info.size <= LARGEST_SECRET ? readFile(file, "utf8").catch(() => "") : "";
}

/** Everything in a project that may hold a secret, as names and values. */
export async function possibleSecrets({ services, secrets = {}, configs = {} }: Project): Promise<[string, string][]> {
  const contents = await Promise.all(Object.values(secrets).map(contentOf));
  return [
    ...contents.flatMap((text) => text.split("\n")).map((line): [string, string] => ["secret", line.trim()]),
    ...Object.values(configs).map((config): [string, string] => ["config", inlineContent(config) ?? ""]),
    ...Object.values(services).flatMap(
      ({ environment, build, command, entrypoint, healthcheck, pre_stop = [], post_start = [] }) => {
        const hooks = [...pre_stop, ...post_start];
        const commands = [command, entrypoint, healthcheck?.test, ...hooks.map((hook) => hook.command)];
        return [
          ...[environment, build?.args, ...hooks.map((hook) => hook.environment)].flatMap((variables) =>
            variablesOf(variables),
          ),
          ...commands.map((words): [string, string] => ["command", ` ${literal(words?.join(" ") ?? "")}`]),
        ];
      },
    ),
  ];
}
