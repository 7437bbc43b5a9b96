import { GskitError, RunError, UsageError } from "../suites/model/errors.ts";
import type { Options as GivenOptions } from "./api/options.ts";
import { Context, type Watchers } from "./context.ts";
import { parseOptions } from "./options/parse.ts";
import { Secrets } from "./options/secrets.ts";
import { type Selection, selectRules } from "./options/selection.ts";
import { type Source, sourcesOf, USUAL_FILES } from "./options/sources.ts";
import type { Options } from "./options/table.ts";
import { checkOutputs, type Outputs } from "./outputs.ts";
import type { SchedulerOptions } from "./scheduler.ts";
import { graceOf, settingsFor } from "./settings.ts";
import { openSite, type Site } from "./site/index.ts";
import { NO_GAINS, runSetUp, splitSetUp } from "./start/set-up.ts";

/** One target whose options are known to be sound. */
export interface Prepared {
  readonly source: Source;
  readonly options: Options;
  readonly selection: Selection;
  readonly secrets: Secrets;
  openSite(context: Context): Promise<Site>;
}

/** The error as a user should see it: with its place in their file, and with no secret. */
function presentable(error: unknown, source: Source, { redact }: Secrets, caveats: readonly string[] = []): unknown {
  if (!(error instanceof GskitError)) return error;
  if (!(error instanceof UsageError))
    return new RunError(redact(error.message), [...error.details, ...caveats].map(redact));
  const { message, details } = source.locate(error);
  return new UsageError(redact(message), details.map(redact));
}

export function prepare(source: Source): Prepared {
  const secrets = new Secrets();
  secrets.addVariables(source.substituted);
  try {
    const options = parseOptions(source.texts, source.layers);
    secrets.addOptions(options);
    // A Compose file or a manifest may yet set another grace period.
    if (options.compose.length === 0 && !options.manifest) graceOf(options);
    return {
      source,
      options,
      secrets,
      openSite: (context) => openSite(options, source.folder, context),
      selection: selectRules(options, !source.flags.require),
    };
  } catch (error) {
    throw presentable(error, source, secrets);
  }
}

/** Everything that can be refused before a target starts. */
export async function prepareRun(typed: GivenOptions): Promise<{ targets: Prepared[]; outputs: Outputs }> {
  const targets = (await sourcesOf(typed)).map(prepare);
  const { source, options, secrets } = targets[0] as Prepared;
  try {
    checkOutputs(options, [
      ...USUAL_FILES,
      ...targets.flatMap((each) => [
        ...each.options.compose,
        each.options.manifest ?? "",
        ...(each.options.command ?? []),
      ]),
      ...(options.config ? [options.config] : []),
    ]);
  } catch (error) {
    throw presentable(error, source, secrets);
  }
  return { targets, outputs: options };
}

async function openScheduling(
  { options, selection, secrets, openSite: open }: Prepared,
  context: Context,
): Promise<SchedulerOptions> {
  const origin = performance.now();
  const { driver, surroundings } = await open(context);
  const settings = settingsFor(options, selection, driver, surroundings);
  const { once, each } = splitSetUp(options.setup);
  if (once.length > 0) context.onProgress({ type: "activity", key: "set-up", text: "Setting up" });
  const gains = await runSetUp({ settings, surroundings, record: () => {}, enlist: () => 0 }, once, NO_GAINS, secrets);
  if (once.length > 0) context.onProgress({ type: "finished", key: "set-up", text: "Set up" });
  return {
    driver,
    settings,
    surroundings,
    secrets,
    origin,
    readyTimeoutMs: options.readyTimeout,
    gate: { log: options.readyLog, health: options.readyHealthcheck || Boolean(driver.deployment?.checksHealth) },
    setUp: { steps: each, gains },
    jobs: options.jobs,
    caveats: [...context.caveats],
    signal: context.signal,
    onProgress: context.onProgress,
  };
}

/** Does some work with a target that can be started. */
export function withTarget<T>(
  prepared: Prepared,
  watchers: Watchers,
  work: (scheduling: SchedulerOptions, context: Context) => Promise<T>,
): Promise<T> {
  return withContext(prepared, watchers, async (context) => work(await openScheduling(prepared, context), context));
}

/** Does some work, and leaves nothing running, even when aborted. */
export async function withContext<T>(
  prepared: Prepared,
  watchers: Watchers,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const { source, secrets, options } = prepared;
  const context = new Context(watchers, secrets, options.readyTimeout);
  try {
    const value = await work(context);
    await context.close();
    return value;
  } catch (error) {
    // The first failure is the one to report.
    await Promise.allSettled([context.close()]);
    throw presentable(error, source, secrets, [...context.notes, ...context.caveats]);
  }
}
