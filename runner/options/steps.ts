import { split } from "shlex";
import { UsageError } from "../../suites/model/errors.ts";
import { regexOf, type SetUpStep, type Step, TARGET } from "../../suites/model/step.ts";
import { path } from "./values.ts";

const FORMS = "`log TEXT`, `run COMMAND`, `exec SERVICE COMMAND`, `task COMMAND` or `METHOD PATH [BODY]`";
/** An arrow inside quotes belongs to the command. */
const EXPECTATION = /^((?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"])*?)\s=>\s(.*)$/s;
const REQUEST = /^(GET|HEAD|POST|PUT|PATCH|DELETE)\s+(?:http:\/\/([\w.-]+)(?::(\d+))?)?(\S*)\s*(.*)$/is;

export function pattern(text: string): string {
  const clean = text.trim();
  if (!clean) throw new UsageError("needs some text to look for.");
  try {
    regexOf(clean.replace(/\{\{[^}]*\}\}/g, "x"));
  } catch {
    throw new UsageError(`has a regular expression that is not valid: ${clean}`);
  }
  return clean;
}

export function commandWords(text: string): string[] {
  try {
    return split(text);
  } catch {
    throw new UsageError("has a quote that is never closed.");
  }
}

export function step(text: string): Step {
  const clean = text.trim();
  const [, logged] = /^log:?\s+(.*)$/is.exec(clean) ?? [];
  if (logged) return { kind: "log", expected: pattern(logged) };
  const [, action = clean, tail] = EXPECTATION.exec(clean) ?? [];
  const expected = tail && pattern(tail);

  const [, verb = "", command] = /^(run|task|exec):?\s+(.+)$/is.exec(action) ?? [];
  const kind = verb.toLowerCase();
  if (command && kind !== "run") commandWords(command);
  if (command && (kind === "run" || kind === "task")) return { kind, command, expected };
  const [, where, rest] = /^([\w.-]+):?\s+(.+)$/s.exec(command ?? "") ?? [];
  if (where && rest) return { kind: "exec", where, command: rest, expected };

  const [, method, host = TARGET, port, route, body] = REQUEST.exec(action.replace(/^\//, "GET /")) ?? [];
  if (!method) throw new UsageError(`takes ${FORMS}.`);
  return {
    kind: "request",
    where: host,
    port: Number(port ?? 80),
    method: method.toUpperCase(),
    path: path(route || "/"),
    body,
    expected,
  };
}

export function action(text: string): Step {
  const parsed = step(text);
  if (parsed.kind === "log") throw new UsageError("takes a command or a request, not a log line.");
  return parsed;
}

/** `NAME = STEP` keeps what the step gives as `{{NAME}}`. */
export function setUpStep(text: string): SetUpStep {
  const [, name, rest = text] = /^\s*([a-z_][\w-]*)\s*=\s*(.*)$/is.exec(text) ?? [];
  return { name, step: action(rest) };
}
