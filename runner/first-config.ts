import { dirname, isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { Document, type Node, visit } from "yaml";
import type { Discovery } from "./discover.ts";
import { isLocal } from "./options/contradictions.ts";
import { isSecretVariable, MASK } from "./options/secrets.ts";
import { keyOf, type OptionSpec } from "./options/spec.ts";
import { optionEntries } from "./options/table.ts";
import type { Prepared } from "./prepared.ts";

const HINT_KEYS: Readonly<Record<string, string>> = { websocket: "ws", sse: "sse", mcp: "mcp" };
const SCHEMA = fileURLToPath(new URL("../docs/schemas/config.json", import.meta.url));

export interface FirstConfig {
  readonly text: string;
  /** Variables that stand in for secrets, and must be set before a run. */
  readonly variables: readonly string[];
}

function entry(key: string, value: unknown, comment?: string): string {
  const document = new Document({ [key]: value });
  visit(document, {
    Seq(_, node): void {
      node.flow = node.items.every((item: unknown) => String(item as Node).length < 30);
    },
  });
  return `${comment ? `# ${comment}\n` : ""}${document.toString({ lineWidth: 0, flowCollectionPadding: false })}`;
}

/** The flags as keys. A secret becomes a variable, since the file is meant to be committed. */
function typedEntries({ source: { flags }, secrets }: Prepared, folder: string, variables: Set<string>): string[] {
  const standIn = (name: string): string => {
    const variable = name.toUpperCase().replace(/\W/g, "_");
    variables.add(variable);
    return `\${${variable}}`;
  };
  const written = (key: string, text: string, { anchor }: OptionSpec): string | number => {
    const moved = anchor && folder !== "." && !isAbsolute(text) ? anchor(text, relative(folder, ".")) : text;
    const masked = secrets.redact(moved);
    if (/^[1-9]\d{0,8}$/.test(masked)) return Number(masked);
    const safe = masked.replaceAll("${", () => "$${");
    return masked === moved ? safe : safe.replaceAll(MASK, () => standIn(`${keyOf(key)}_secret_${variables.size + 1}`));
  };
  const pair = (key: string, text: string, spec: OptionSpec): [string, unknown] => {
    const [, name = text, value] = (key === "header" ? /^([^:]*):\s*(.*)$/s : /^([^=]*)=(.*)$/s).exec(text) ?? [];
    const isSecret =
      value === undefined || (key === "header" ? secrets.redact(value) !== value : isSecretVariable(name, value));
    return [name, isSecret ? standIn(name) : written(key, value, spec)];
  };
  return optionEntries.flatMap(([key, spec]) => {
    const given = flags[key] as string | string[] | undefined;
    if (given === undefined || spec.scope === "flag" || key === "require") return [];
    if (!spec.value && !spec.words) return [entry(keyOf(key), given === "true")];
    if (spec.pairs) return [entry(keyOf(key), Object.fromEntries([given].flat().map((text) => pair(key, text, spec))))];
    const values = [given].flat().map((text) => written(key, text, spec));
    return [entry(keyOf(key), values.length === 1 && !spec.words ? values[0] : values)];
  });
}

function foundEntries({ source: { flags }, options }: Prepared, { ready, protocols }: Discovery): string[] {
  // A local process was given its port by gskit, or has one that only it knows.
  const port =
    ready && !flags.port && !isLocal(options)
      ? [
          entry(
            "port",
            ready.port,
            ready.otherPorts.length > 0 ? `Port ${ready.otherPorts.join(" and ")} also answered.` : undefined,
          ),
        ]
      : [];
  const paths = protocols.flatMap(({ subject, path }) => {
    const key = HINT_KEYS[subject];
    return key && path && !flags[key] ? [entry(key, path)] : [];
  });
  const required = [...new Set([...options.require.flat(), ...protocols.map(({ subject }) => subject)])];
  return [
    ...port,
    ...paths,
    ...(required.length > 0
      ? [entry("require", required, "These were found. The test does not pass if one of them goes missing.")]
      : []),
  ];
}

function suggestions({ source: { flags } }: Prepared, { ready, dependencies }: Discovery): string[] {
  const forServers = [
    ["slow", "slow: /report          # a route that takes a second or two"],
    ["hang", "hang: /poll            # a route that never answers"],
    ...(dependencies.length > 0
      ? [["uses", `uses: /orders          # a route that uses ${dependencies.join(" or ")}`]]
      : []),
    ["shutdownTimeout", "shutdown-timeout: 8s   # when the server gives up on a stuck request"],
  ];
  const forWorkers = [
    ["jobStart", "job-start: exec redis redis-cli lpush jobs {{id}}"],
    ["jobBegan", "job-began: log job {{id}} began"],
    ["jobFinished", "job-finished: log job {{id}} finished"],
  ];
  const lines = [
    ...(ready ? forServers : forWorkers),
    ["profile", "profile: kubernetes    # `gskit explain` lists the platforms"],
  ];
  return lines.flatMap(([key = "", line]) => (flags[key] ? [] : [`# ${line}\n`]));
}

/** A short configuration file for a target that has just been looked at. */
export function firstConfig(prepared: Prepared, discovery: Discovery, file: string): FirstConfig {
  const variables = new Set<string>();
  const folder = dirname(file);
  const schema = relative(folder, SCHEMA);
  const text = [
    // A path into some other folder of this machine would be wrong for everyone else.
    ...(schema.startsWith("node_modules") ? [`# yaml-language-server: $schema=${schema}\n`] : []),
    "# Run `gskit test` here. Each key is a flag of `gskit test --help`, and flags win.\n",
    ...typedEntries(prepared, folder, variables),
    ...(isLocal(prepared.options) && folder !== "." && !prepared.source.flags.workdir
      ? [entry("workdir", relative(folder, "."))]
      : []),
    ...foundEntries(prepared, discovery),
    "\n# These let gskit test more:\n",
    ...suggestions(prepared, discovery),
  ].join("");
  return { text, variables: [...variables] };
}
