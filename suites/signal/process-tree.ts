import { eventsOf, type ProcessInfo, type Timeline } from "../model/events.ts";
import type { TreeLine } from "../model/result.ts";
import { shorten } from "../model/words.ts";

const INITS = /^(docker-init|tini(-static)?|dumb-init|catatonit|podman-init)$/;
const SHELLS = /^(sh|bash|dash|ash|ksh|zsh|busybox)$/;
const PACKAGE_MANAGERS = /^(npm|npx|yarn|pnpm|corepack)([-.].*)?$/;

type Kind = "init" | "shell" | "package-manager" | "program";

export function kindOf({ command }: ProcessInfo): Kind {
  const [program = "", script = ""] = command.split(" ", 2).map((word) => word.replace(/^.*\//, ""));
  if (INITS.test(program)) return "init";
  if (SHELLS.test(program)) return "shell";
  return PACKAGE_MANAGERS.test(program === "node" ? script : program) ? "package-manager" : "program";
}

export function treeOf(timeline: Timeline): readonly ProcessInfo[] {
  return eventsOf(timeline, "processes").at(-1)?.processes ?? [];
}

/** The first process is a shell with a child and no handler, so it cannot pass the signal on. */
export function hasDeafShell([root, child]: readonly ProcessInfo[], signalNumber: number): boolean {
  return root !== undefined && child !== undefined && kindOf(root) === "shell" && !root.caught.includes(signalNumber);
}

function subtree(tree: readonly ProcessInfo[], root: ProcessInfo): ProcessInfo[] {
  const rest = tree.slice(tree.indexOf(root) + 1);
  const end = rest.findIndex(({ depth }) => depth <= root.depth);
  return [root, ...(end < 0 ? rest : rest.slice(0, end))];
}

/** From the first process down to a leaf, always by the largest child: a server outweighs `sleep` and `tee`. */
export function mainLine(tree: readonly ProcessInfo[]): ProcessInfo[] {
  const weight = (root: ProcessInfo): number =>
    subtree(tree, root).reduce((sum, { memoryBytes }) => sum + memoryBytes, 0);
  const line: ProcessInfo[] = [];
  let next = tree[0];
  while (next) {
    line.push(next);
    const children = subtree(tree, next).filter(({ depth }) => depth === line.length);
    next = children.sort((a, b) => weight(b) - weight(a))[0];
  }
  return line;
}

export interface Blame {
  /** The process that stands between the signal and the server, if any does. */
  readonly wrapper: ProcessInfo | undefined;
  readonly server: ProcessInfo;
  readonly lines: readonly TreeLine[];
}

/** Names the server and its wrapper. Without `serverDepth`, the server is the first real program. */
export function blame(tree: readonly ProcessInfo[], serverDepth?: number): Blame | undefined {
  const line = mainLine(tree);
  const firstProgram = line.find((process) => kindOf(process) === "program") ?? line.at(-1);
  const server = serverDepth === undefined ? firstProgram : (line[serverDepth] ?? line.at(-1));
  if (!server) return undefined;
  const above = line.slice(0, server.depth).filter((process) => kindOf(process) !== "init");
  const wrapper = above.find((process) => kindOf(process) === "package-manager") ?? above[0];
  const lines = tree.map((process): TreeLine => {
    const { depth, command } = process;
    if (process === (wrapper ?? server)) return { depth, command, role: "culprit" };
    return process === server ? { depth, command, role: "server" } : { depth, command };
  });
  return { wrapper, server, lines };
}

export function quoted({ command }: ProcessInfo): string {
  return `\`${shorten(command, 60)}\``;
}
