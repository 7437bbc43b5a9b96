import { RunError } from "../../suites/model/errors.ts";
import type { Hints, Route, Settings } from "../../suites/model/settings.ts";
import { fill, needsTarget, regexOf, type SetUpStep, type Values } from "../../suites/model/step.ts";
import { checkStep, type Place, takeStep } from "../../suites/traffic/steps.ts";
import type { Secrets } from "../options/secrets.ts";

/** What set-up steps have yielded so far. */
export interface Gains {
  readonly values: Values;
  readonly cookies: readonly string[];
}

export const NO_GAINS: Gains = { values: {}, cookies: [] };

/** Steps up to the first that needs the target run once. The rest run in each start, since a login may not outlive one. */
export function splitSetUp(steps: readonly SetUpStep[]): { once: readonly SetUpStep[]; each: readonly SetUpStep[] } {
  const first = steps.findIndex(({ step }) => needsTarget(step));
  return first < 0 ? { once: steps, each: [] } : { once: steps.slice(0, first), each: steps.slice(first) };
}

/** `.a.b` is a path into JSON, and `/…/` gives its first group. */
function extract(output: string, selector: string | undefined): string | undefined {
  if (selector === undefined) return output;
  const regex = regexOf(selector);
  if (regex) return regex.exec(output)?.slice(0, 2).at(-1);
  try {
    const keys = selector.split(/[.[\]]+/).filter(Boolean);
    const value = keys.reduce((inner, key) => inner?.[key], JSON.parse(output));
    return ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;
  } catch {
    return undefined;
  }
}

/** The settings with what is known filled in. A header that still lacks a value is left out. */
export function withGains(settings: Settings, { values, cookies }: Gains): Settings {
  const filled = Object.entries(settings.headers).map(([name, value]) => [name, fill(value, values)] as const);
  const headers = Object.fromEntries(filled.filter(([, value]) => !/\{\{[\w\s.-]+\}\}/.test(value)));
  // A later cookie replaces one of the same name.
  const jar = new Map(
    [...(headers.cookie?.split(/;\s*/) ?? []), ...cookies].map((cookie) => [cookie.split("=")[0], cookie]),
  );
  const { body, wsMessages = [] } = settings.hints;
  const routes = Object.entries(settings.hints).flatMap(([key, hint]) =>
    hint?.path ? [[key, { ...hint, path: fill(hint.path, values, encodeURIComponent) }]] : [],
  );
  const hints: Hints = {
    ...settings.hints,
    ...Object.fromEntries(routes),
    body: body?.includes("{{") && Object.keys(values).length > 0 ? Buffer.from(fill(body.toString(), values)) : body,
    wsMessages: wsMessages.map((message) => fill(message, values)),
  };
  return { ...settings, hints, headers: { ...headers, ...(jar.size > 0 && { cookie: [...jar.values()].join("; ") }) } };
}

/** Each hinted path as it is sent and as it was written, so that the starts of one run can be compared. */
export function pathAliases(written: Settings, filled: Settings): [string, string][] {
  const pathsOf = ({ hints }: Settings): string[] =>
    Object.values(hints).flatMap((hint) => (hint as Route | undefined)?.path ?? []);
  const originals = pathsOf(written);
  return pathsOf(filled).map((path, index) => [path, originals[index] ?? path]);
}

export async function runSetUp(
  place: Place,
  steps: readonly SetUpStep[],
  earlier: Gains,
  secrets: Secrets,
): Promise<Gains> {
  let gains = earlier;
  for (const { name, step } of steps) {
    const here = { ...place, settings: withGains(place.settings, gains) };
    const { succeeded, output, account, cookies = [] } = await (name ? takeStep : checkStep)(here, step, gains.values);
    const what = step.kind === "request" ? `${step.method} ${step.path}` : "command" in step ? step.command : "";
    secrets.add(cookies);
    if (!succeeded) throw new RunError(`The set-up step \`${what}\` ${account}.`);
    const value = name && extract(output, step.expected);
    if (name && !value)
      throw new RunError(
        `The set-up step \`${what}\` gave nothing${step.expected ? ` for ${step.expected}` : ""} to keep as {{${name}}}.`,
      );
    if (
      value &&
      /[^\t\x20-\x7e\x80-\xff]/.test(value) &&
      Object.values(place.settings.headers).some((text) => fill(text, { [name ?? ""]: "" }) !== text)
    )
      throw new RunError(
        `{{${name}}} cannot go in a header, since it has several lines or is not Latin-1. Pick a part of it with \`=> /regex/\`.`,
      );
    secrets.add(value ? [value] : []);
    gains = {
      values: { ...gains.values, ...(name && value && { [name]: value }) },
      cookies: [...gains.cookies, ...(needsTarget(step) ? cookies : [])],
    };
  }
  return gains;
}
