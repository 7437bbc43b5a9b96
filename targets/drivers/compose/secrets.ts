import { readFile, stat } from "node:fs/promises";
import { type Content, literal, type Project, variablesOf } from "./model.ts";

const LARGEST_SECRET = 1024 * 1024;

/** The text of a secret or config that is not a file. */
export function inlineContent({ content }: Content): string | undefined {
  return content === undefined ? undefined : literal(content);
}

/** Compose reports a file that is missing, and one that only the container can read cannot be masked. */
async function readSmall(file: string): Promise<string> {
  const info = await stat(file).catch(() => undefined);
  return info?.isFile() && info.size <= LARGEST_SECRET ? readFile(file, "utf8").catch(() => "") : "";
}

async function contentOf(secret: Content): Promise<string> {
  return secret.file ? readSmall(literal(secret.file)) : (inlineContent(secret) ?? "");
}

/** What files hold before Compose reads them: it quotes lines that it refuses, and puts variables anywhere. */
export async function rawSecrets(files: readonly string[]): Promise<[string, string][]> {
  const texts = await Promise.all(files.map(readSmall));
  return texts.flatMap((text) => [
    ...[...text.matchAll(/^[\s-]{0,80}(?:export )?["']?([^\s=:]+)[ \t]*[=:][ \t]*["']?(.*?)["']?\r?$/gm)].map(
      ([, name = "", value = ""]): [string, string] =>
        // Only the name can tell here: an image's tag looks as random as a key does.
        ["line", ` ${name.replace(/\W/g, "_")}=${value}`],
    ),
    ...[...text.matchAll(/\$\{?(\w+)/g)].map(([, name = ""]): [string, string] => [
      "line",
      ` ${name}=${process.env[name] ?? ""}`,
    ]),
  ]);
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
