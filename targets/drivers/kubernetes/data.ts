import type { Workload } from "./manifest.ts";

export type Data = ReadonlyMap<string, Buffer>;

function decoded(
  entries: Readonly<Record<string, string>> | null | undefined,
  encoding: BufferEncoding,
): [string, Buffer][] {
  return Object.entries(entries ?? {}).map(([key, value]) => [key, Buffer.from(String(value ?? ""), encoding)]);
}

/** The contents of a ConfigMap or a Secret in the same input. */
export function dataOf(
  { configMaps, secrets }: Workload,
  kind: "ConfigMap" | "Secret",
  name: string | undefined,
): Data | undefined {
  if (kind === "ConfigMap") {
    const found = configMaps.find(({ metadata }) => metadata?.name === name);
    return found && new Map([...decoded(found.data, "utf8"), ...decoded(found.binaryData, "base64")]);
  }
  const found = secrets.find(({ metadata }) => metadata?.name === name);
  return found && new Map([...decoded(found.data, "base64"), ...decoded(found.stringData, "utf8")]);
}

/** Everything in the input that may hold a secret, as names and values. */
export function possibleSecrets(workload: Workload): [string, string][] {
  const { secrets, configMaps, template } = workload;
  const entriesOf = (kind: "ConfigMap" | "Secret", name: string | undefined): [string, string][] =>
    [...(dataOf(workload, kind, name) ?? [])].map(([key, value]) => [key, value.toString()]);
  return [
    ...secrets
      .flatMap(({ metadata }) => entriesOf("Secret", metadata?.name))
      .flatMap(([, text]) => text.split("\n").map((line): [string, string] => ["secret", line.trim()])),
    ...configMaps.flatMap(({ metadata }) => entriesOf("ConfigMap", metadata?.name)),
    ...template.spec.containers.flatMap(({ env, command, args }): [string, string][] => [
      ...(env ?? []).map(({ name, value }): [string, string] => [name, String(value ?? "")]),
      ["command", ` ${[...(command ?? []), ...(args ?? [])].join(" ")}`],
    ]),
  ];
}
