import { dirname } from "node:path";
import { isScalar, isSeq, isMap as isYamlMap, LineCounter, type Node, parseDocument, visit } from "yaml";
import { UsageError } from "../../suites/model/errors.ts";
import { contentOf, refuseOvergrownYaml } from "../../suites/model/overgrowth.ts";
import { readText } from "./files.ts";
import { type Path, plainKey } from "./texts.ts";

const LARGEST_MIB = 1;

const ADVICE: Readonly<Record<string, string>> = {
  MULTIPLE_DOCS: "a second document begins. Put several targets under `targets`.",
  TAG_RESOLVE_FAILED: "YAML takes a value that starts with ! for a tag. Put quotes around it.",
  BLOCK_AS_IMPLICIT_KEY: "a value holds `: `, or a key is indented too far. Put quotes around such a value.",
};

export interface ConfigFile {
  readonly file: string;
  readonly folder: string;
  /** Every scalar in it is text, as it was typed: `1.10` is not `1.1`, and `no` is not `false`. */
  readonly content: unknown;
  /** The line of a key, or of its nearest ancestor that was written out. */
  lineOf(path: Path): number;
}

function childOf(node: unknown, step: string): { mark: Node; value: unknown } | undefined {
  if (isSeq(node)) {
    const item = node.items[Number(step)] as Node | undefined;
    return item && { mark: item, value: item };
  }
  const pairs = isYamlMap(node) ? node.items : [];
  const keyed = (same: (key: string) => boolean): (typeof pairs)[number] | undefined =>
    pairs.find(({ key }) => isScalar(key) && same(String(key.value)));
  const pair = keyed((key) => key === step) ?? keyed((key) => plainKey(key) === plainKey(step));
  return pair && { mark: pair.key as Node, value: pair.value };
}

/** Reads YAML, and so JSON too. */
export function readConfigFile(file: string): ConfigFile {
  const text = readText(file, LARGEST_MIB).replace(/\r\n?/g, "\n");
  refuseOvergrownYaml(file, text);
  const lineCounter = new LineCounter();
  // Its own check for repeated keys takes quadratic time, and a pretty error would quote a line that may hold a secret.
  const document = parseDocument(text, {
    lineCounter,
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    prettyErrors: false,
    logLevel: "error",
    uniqueKeys: false,
  });
  const refuse = (offset: number, problem: string): never => {
    throw new UsageError(`${file}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  };
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  // After its first colon, the parser's message quotes the text.
  if (error) refuse(error.pos[0], ADVICE[error.code] ?? `${error.message.replace(/: .*/s, "")}.`);
  if (/^\s*\/[/*]/m.test(text) && file.endsWith(".json"))
    refuse(text.search(/^[ \t]*\/[/*]/m), "JSON has no comments. Use gskit.yaml for those.");
  const anchors = new Set<string>();
  visit(document, {
    Node(_, node): void {
      if (node.anchor) anchors.add(node.anchor);
    },
    Alias(_, { source, range }): void {
      if (!anchors.has(source))
        refuse(range?.[0] ?? 0, "YAML takes a value that starts with * for an alias. Put quotes around it.");
    },
    Map(_, { items, anchor }): void {
      if (anchor) anchors.add(anchor);
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) refuse(key.range?.[0] ?? 0, `${key.value} is given twice.`);
        seen.add(key.value);
      }
    },
  });

  const content = contentOf(file, document);
  const lineOf = (path: Path): number => {
    let [node, offset]: [unknown, number] = [document.contents, 0];
    for (const step of path) {
      const child = childOf(node, step);
      if (!child) break;
      [node, offset] = [child.value, child.mark.range?.[0] ?? offset];
    }
    return lineCounter.linePos(offset).line || 1;
  };
  return { file, folder: dirname(file), content, lineOf };
}
