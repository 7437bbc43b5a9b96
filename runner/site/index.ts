import { fill } from "../../suites/model/step.ts";
import type { RunContext, Surroundings } from "../../suites/model/surroundings.ts";
import type { Driver } from "../../suites/model/target.ts";
import { whenAborted, within } from "../../suites/model/waiting.ts";
import { runShell } from "../../targets/drivers/shell.ts";
import { isLocal } from "../options/contradictions.ts";
import type { Options } from "../options/table.ts";
import type { Opened } from "./launch.ts";

/** How long an interrupted set-up may take to notice, so that it makes nothing after the cleanup. */
const WIND_DOWN_MS = 3000;

/** A way to start the target, with all that it needs already running. */
export interface Site {
  readonly driver: Driver;
  readonly surroundings: Surroundings;
}

/** Only the driver that is needed is loaded: the engine's client takes a while to import. */
async function open(options: Options, context: RunContext): Promise<Opened> {
  return isLocal(options)
    ? (await import("./process.ts")).openProcess(options, context)
    : (await import("./container.ts")).openContainer(options, context);
}

/** Gets the target ready to be started. `folder` is where `run` steps start. */
export async function openSite(options: Options, folder: string, context: RunContext): Promise<Site> {
  const opening = open(options, context);
  const opened = await Promise.race([opening, whenAborted(context.signal)]);
  if (!opened) {
    await within(WIND_DOWN_MS, Promise.allSettled([opening]));
    throw context.signal.reason;
  }
  const { driver, dependencies, values } = opened;
  const surroundings: Surroundings = {
    dependencies,
    runHere: (command) => runShell(fill(command, values), { cwd: folder }, context),
    runTask: (command) => driver.runTask(command),
  };
  return { driver, surroundings };
}
