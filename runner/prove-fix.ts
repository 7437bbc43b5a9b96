import { RunError } from "../suites/model/errors.ts";
import type { ProcessInfo, Timeline } from "../suites/model/events.ts";
import type { Rule } from "../suites/model/rule.ts";
import type { Driver, Target } from "../suites/model/target.ts";
import { within } from "../suites/model/waiting.ts";
import { count } from "../suites/model/words.ts";
import { mainLine } from "../suites/signal/process-tree.ts";
import type { Combined } from "./repeat.ts";
import { recordAndJudge } from "./rounds.ts";
import { Scheduler, type SchedulerOptions } from "./scheduler.ts";

const WATCH_INTERVAL_MS = 200;
const PREFIX = "behind-wrapper";
/** The exit status is the wrapper's, whatever the server does. */
const UNPROVABLE = ["exit/status"];

export type Judged = Combined & { readonly rule: Rule };

export interface Proof {
  readonly summary: string;
  readonly verdicts: readonly Judged[];
  readonly timelines: readonly Timeline[];
}

/** A wrapper may outlive its server, or start another. With the wrapper gone, the target would end here. */
async function endWith(target: Target, server: ProcessInfo): Promise<void> {
  const exited = target.exited.then(() => true);
  while (!(await within(WATCH_INTERVAL_MS, exited))) {
    if (!(await target.processes()).some(({ pid }) => pid === server.pid)) return target.signal("SIGKILL");
  }
}

/** The same target, except that signals go straight to the server, as they would with the wrapper gone. */
function bypassWrapper(target: Target, serverDepth: number): Target {
  let server: ProcessInfo | undefined;
  return {
    exited: target.exited,
    addresses: () => target.addresses(),
    describeListeners: () => target.describeListeners(),
    processes: () => target.processes(),
    signalInside: async () => false,
    run: (command) => target.run(command),
    setFrozen: (isFrozen) => target.setFrozen(isFrozen),
    checkHealth: () => target.checkHealth(),
    dispose: () => target.dispose(),
    async signal(name): Promise<void> {
      if (name === "SIGKILL") return target.signal(name);
      const isFirst = server === undefined;
      server ??= mainLine(await target.processes())[serverDepth];
      const sent = server !== undefined && (await target.signalInside([server], name));
      if (!isFirst) return;
      if (!server || !sent) throw new RunError("It could not be signalled from inside its container.");
      // Should the watch fail, the grace period still ends the start.
      void Promise.allSettled([endWith(target, server)]);
    },
  };
}

function bypassing(driver: Driver, serverDepth: number): Driver {
  return {
    info: driver.info,
    can: driver.can,
    sharesNothing: driver.sharesNothing ?? false,
    stopSignal: driver.stopSignal,
    signalNumber: (name) => driver.signalNumber(name),
    runTask: (command) => driver.runTask(command),
    adopt: (address) => driver.adopt(address),
    runsSideBySide: () => driver.runsSideBySide(),
    capacity: (bytes) => driver.capacity(bytes),
    start: async (record) => bypassWrapper(await driver.start(record), serverDepth),
  };
}

function summarise(verdicts: readonly Judged[], becomesInit: boolean): string {
  const named = (wanted: string): string[] =>
    verdicts.flatMap(({ rule, status }) => (status === wanted ? [rule.id] : []));
  const [failing, unknown] = [named("fail"), named("inconclusive")];
  if (failing.length > 0)
    return `Mending the entrypoint is not enough. Signalled directly, the server still fails ${count(failing.length, "rule")}.`;
  if (unknown.length > 0)
    return `Signalled directly, the server fails no rule, but ${unknown.join(", ")} could not be judged without hints.`;
  const caveat = becomesInit ? " Test again afterwards, since a second signal acts differently on PID 1." : "";
  return `Mending the entrypoint is enough: signalled directly, the server fails no rule.${caveat}`;
}

/** When a wrapper loses the signal, runs the contract again on the server behind it. */
export async function proveFix(
  verdicts: readonly Judged[],
  rules: readonly Rule[],
  options: SchedulerOptions,
): Promise<Proof | undefined> {
  const server = verdicts.flatMap(({ tree }) => tree ?? []).find(({ role }) => role === "server");
  if (!server) return undefined;

  const scheduler = new Scheduler({
    ...options,
    driver: bypassing(options.driver, server.depth),
    onProgress: ({ key, text, ...rest }) =>
      options.onProgress({ ...rest, key: `${PREFIX} ${key}`, text: `${PREFIX} ${text}` }),
  });
  const provable = rules.filter(({ id }) => !UNPROVABLE.includes(id));
  const timelines = (): Timeline[] =>
    scheduler.timelines.map(({ scenarios, events }) => ({ scenarios: [`${PREFIX}:${scenarios.join("+")}`], events }));
  try {
    const judged = await recordAndJudge(provable, scheduler, options.settings);
    const after = provable.flatMap((rule) => {
      const verdict = judged.get(rule.id);
      return verdict ? [{ rule, ...verdict }] : [];
    });
    return {
      summary: summarise(after, options.driver.info.kind === "container"),
      verdicts: after,
      timelines: timelines(),
    };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return {
      summary: `The server behind it could not be tried. ${error.message}`,
      verdicts: [],
      timelines: timelines(),
    };
  }
}
