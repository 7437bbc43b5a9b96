import { existsSync } from "node:fs";
import { UsageError } from "../../suites/model/errors.ts";
import { profiles } from "../../suites/model/profiles.ts";
import type { RunContext } from "../../suites/model/surroundings.ts";
import { ProcessDriver } from "../../targets/drivers/process/driver.ts";
import type { Options } from "../options/table.ts";
import { mayHavePort } from "../settings.ts";
import { ALONE, launchOf, type Opened } from "./launch.ts";

export async function openProcess(options: Options, context: RunContext): Promise<Opened> {
  const { workdir: cwd, profile, dependencies } = options;
  if (cwd && !existsSync(cwd)) throw new UsageError(`--workdir finds no folder ${cwd}.`);
  const beside =
    dependencies.length > 0 ? await (await import("./listed.ts")).startForProcess(options, context) : ALONE;
  const port = mayHavePort(options) ? options.port : "none";
  return {
    ...beside,
    driver: new ProcessDriver(
      { ...launchOf(options, beside.values), port, cwd, receivers: profiles[profile].receivers },
      context,
    ),
  };
}
