import { CST, Lexer, Parser } from "yaml";
import { UsageError } from "./errors.ts";

// Each is a pass of its own, since a parser takes far more time and memory over such a file than its size suggests.

const DEEPEST = 50;
const MOST_YAML_TOKENS = 500_000;
const MOST_JSON_VALUES = 10_000_000;

function refuse(file: string, depth: number, amount: number, most: number, what: string): void {
  if (depth > DEEPEST) throw new UsageError(`${file} is nested over ${DEEPEST} deep.`);
  if (amount > most) throw new UsageError(`${file} has over ${most.toLocaleString("en")} ${what}.`);
}

export function refuseOvergrownYaml(file: string, text: string): void {
  const parser = new Parser();
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (token !== CST.SCALAR && CST.tokenType(token) !== "space") tokens += 1;
    refuse(file, parser.stack.length, tokens, MOST_YAML_TOKENS, "tokens");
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
