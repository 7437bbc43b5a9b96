import { UsageError } from "../../suites/model/errors.ts";

/** `$VAR` with no braces is left alone, for the shell that a step may run in. */
const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?:(:?)([-?])([^}]*))?\}?)?/g;

/** Replaces `${VAR}`, `${VAR:-default}` and `${VAR:?message}`, and tells `onUse` each value that it takes. */
export function substitute(text: string, env: NodeJS.ProcessEnv, onUse: (name: string, value: string) => void): string {
  return text.replace(REFERENCE, (whole, name?: string, colon?: string, operator?: string, fallback = "") => {
    if (whole === "$${") return "${";
    if (!name || !whole.endsWith("}"))
      throw new UsageError("has a `${` that names no variable. Write `$${` for those two characters.");
    const given = colon && env[name] === "" ? undefined : env[name];
    const value = given ?? (operator === "-" ? fallback : undefined);
    if (value === undefined)
      throw new UsageError(`uses ${name}, which is not set. ${fallback || `Set it, or write \${${name}:-default}.`}`);
    onUse(name, value);
    return value;
  });
}
