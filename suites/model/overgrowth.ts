import { CST, type Document, isAlias, isCollection, isNode, isPair, isScalar, Lexer, Parser } from "yaml";
import { messageOf, UsageError } from "./errors.ts";

// Each is a pass of its own, since a parser takes far more time and memory over such a file than its size suggests.

const DEEPEST = 50;
const MOST_YAML_TOKENS = 500_000;
const MOST_ALIASES = 2000;
const MOST_EXPANDED_SIZE = 16_000_000;
/** What a node costs, in the measure that gives a letter one. */
const NODE_SIZE = 32;
const MOST_JSON_VALUES = 10_000_000;

function refuse(file: string, depth: number, amount: number, most: number, what: string): void {
  if (depth > DEEPEST) throw new UsageError(`${file} is nested over ${DEEPEST} deep.`);
  if (amount > most) throw new UsageError(`${file} has over ${most.toLocaleString("en")} ${what}.`);
}

export function refuseOvergrownYaml(file: string, text: string): void {
  const parser = new Parser();
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (token !== CST.SCALAR && CST.tokenType(token) !== "space") tokens += 1;
    if (CST.tokenType(token) === "alias") refuse(file, 0, ++aliases, MOST_ALIASES, "aliases");
    refuse(file, parser.stack.length, tokens, MOST_YAML_TOKENS, "tokens");
  }
}

/** The library's own limit counts uses, and so lets through a bomb whose leaves are empty or very large. */
export function contentOf(file: string, document: Document): unknown {
  const anchored = new Map<string, number>();
  const sizeOf = (node: unknown): number => {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (isAlias(node)) return anchored.get(node.source) ?? 0;
    if (!isNode(node)) return 0;
    // An alias inside its own anchor has no end.
    if (node.anchor) anchored.set(node.anchor, Infinity);
    const items: unknown[] = isCollection(node) ? node.items : [];
    const size = items.reduce(
      (sum: number, item) => sum + sizeOf(item),
      NODE_SIZE + (isScalar(node) ? String(node.value).length : 0),
    );
    if (node.anchor) anchored.set(node.anchor, size);
    return size;
  };
  if (sizeOf(document.contents) > MOST_EXPANDED_SIZE)
    throw new UsageError(`${file} has aliases that expand to over 16 MB.`);
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    // After its first colon, the library's message quotes the text.
    throw new UsageError(`${file}: ${messageOf(error).replace(/: .*/s, "")}.`);
  }
}

export function refuseOvergrownJson(file: string, text: string): void {
  let [depth, values, isInString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const letter = text[at];
    if (letter === '"') isInString = !isInString;
    else if (isInString) at += Number(letter === "\\");
    else if (letter === "]" || letter === "}") depth -= 1;
    else if (letter === "[" || letter === "{") depth += 1;
    else if (letter === ",") values += 1;
    refuse(file, depth, values, MOST_JSON_VALUES, "values");
  }
}
