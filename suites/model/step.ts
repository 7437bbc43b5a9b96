import { stripVTControlCharacters } from "node:util";

/** The name that `exec` knows the target by. */
export const TARGET = "target";

/** Something that the user has gskit do or look for. Any of its texts may hold `{{name}}`. */
export type Step = { readonly expected?: string | undefined } & (
  | { readonly kind: "log"; readonly expected: string }
  /** On this machine, or in a one-off copy of the target. */
  | { readonly kind: "run" | "task"; readonly command: string }
  | { readonly kind: "exec"; readonly where: string; readonly command: string }
  | {
      readonly kind: "request";
      readonly where: string;
      readonly port?: number;
      readonly method: string;
      readonly path: string;
      readonly body?: string;
    }
);

export interface SetUpStep {
  /** What its result is kept as. */
  readonly name: string | undefined;
  readonly step: Step;
}

export interface Job {
  readonly start: Step;
  readonly began: Step;
  readonly finished: Step;
}

export type Values = Readonly<Record<string, string>>;

const PLACEHOLDER = /\{\{\s*([\w.-]+)\s*\}\}/g;

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
}

/** Unknown names are left as they are, since a body may be a template of the application's own. */
export function fill(text: string, values: Values, encode: (value: string) => string = String): string {
  return text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? encode(values[name] ?? "") : whole,
  );
}

export function needsTarget(step: Step): boolean {
  return "where" in step && step.where === TARGET;
}

/** `/…/` is a regular expression. Anything else is looked for as it is. */
export function regexOf(pattern: string): RegExp | undefined {
  const [, source, flags] = /^\/(.+)\/(i?)$/s.exec(pattern) ?? [];
  return source ? new RegExp(source, `${flags}m`) : undefined;
}

export function matcher(pattern: string): (text: string) => boolean {
  const regex = regexOf(pattern);
  return (text) => {
    const plain = stripVTControlCharacters(text);
    return regex ? regex.test(plain) : plain.includes(pattern);
  };
}
