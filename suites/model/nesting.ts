import { Lexer, Parser } from "yaml";
import { UsageError } from "./errors.ts";

const DEEPEST = 50;

/** A pass of its own, since building a YAML document recurses, and takes time that grows faster than the depth. */
export function refuseDeepYaml(file: string, text: string): void {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > DEEPEST) throw new UsageError(`${file} is nested over ${DEEPEST} deep.`);
  }
}
