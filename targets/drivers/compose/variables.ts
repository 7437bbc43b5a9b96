import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ComposeClient } from "./client.ts";
import { type Content, mapValues, type Project } from "./model.ts";

/**
 * Fills in the secrets and configs that come from a variable. Only Compose knows its value, which may be in a .env
 * file, and it tells by expanding a label.
 */
export async function withVariableContents(
  project: Project,
  service: string,
  files: readonly string[],
  client: ComposeClient,
  folder: string,
): Promise<Project> {
  const names = Object.values({ ...project.configs })
    .concat(Object.values({ ...project.secrets }))
    .flatMap(({ environment }) => environment ?? []);
  if (names.length === 0) return project;
  const question = join(folder, "variables.json");
  const labels = Object.fromEntries(names.map((name) => [name, `\${${name}?a secret or config needs it}`]));
  await writeFile(question, JSON.stringify({ services: { [service]: { labels } } }));
  const values = (await client.read([...files, question], service)).project.services[service]?.labels as Record<
    string,
    string
  >;
  const filled = (content: Content): Content =>
    content.environment ? { content: values[content.environment] ?? "" } : content;
  return { ...project, secrets: mapValues(project.secrets, filled), configs: mapValues(project.configs, filled) };
}
