import { UsageError } from "../../suites/model/errors.ts";
import { fill, placeholdersIn, type Values } from "../../suites/model/step.ts";
import type { Dependency } from "../../suites/model/surroundings.ts";
import type { Driver } from "../../suites/model/target.ts";
import type { Blueprint } from "../../targets/drivers/container/blueprint.ts";
import { environmentOf } from "../options/parse.ts";
import type { Options } from "../options/table.ts";

export interface Beside {
  readonly dependencies: readonly Dependency[];
  /** `{{NAME.host}}` and `{{NAME.port}}` for each listed dependency, as the target sees it. */
  readonly values: Values;
}

export const ALONE: Beside = { dependencies: [], values: {} };

export interface Planned extends Beside {
  readonly blueprint: Blueprint;
}

export interface Opened extends Beside {
  readonly driver: Driver;
}

/** The target's variables and command, with the addresses of its dependencies filled in. */
export function launchOf(options: Options, values: Values): { env: Record<string, string>; command: string[] } {
  const filled = (text: string): string => {
    const unknown = placeholdersIn(text).find((name) => /^[\w-]+\.(host|port)$/.test(name) && !(name in values));
    if (unknown)
      throw new UsageError(`{{${unknown}}} is not known. It needs a dependency of that name, with a \`port\`.`);
    return fill(text, values);
  };
  const env = Object.entries(environmentOf(options)).map(([name, value]) => [name, filled(value)]);
  return { env: Object.fromEntries(env), command: (options.command ?? []).map(filled) };
}
