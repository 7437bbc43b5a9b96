import { RunError } from "../suites/model/errors.ts";
import type { ProcessInfo, Timeline } from "../suites/model/events.ts";
import type { Rule } from "../suites/model/rule.ts";
import { count } from "../suites/model/words.ts";
import { blame, hasDeafShell } from "../suites/signal/process-tree.ts";
import { bypassing } from "./bypass.ts";
import type { Combined } from "./repeat.ts";
import { recordAndJudge } from "./rounds.ts";
import type { Scheduler, SchedulerOptions } from "./scheduler.ts";

const PREFIX = "behind-wrapper";
/** The exit status is the wrapper's, whatever the server does. */
const UNPROVABLE = ["exit/status"];

export type Judged = Combined & { readonly rule: Rule };

export interface Proof {
  readonly summary: string;
  readonly verdicts: readonly Judged[];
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

async function prove(scheduler: Scheduler, rules: readonly Rule[], options: SchedulerOptions): Promise<Proof> {
  const provable = rules.filter(({ id }) => !UNPROVABLE.includes(id));
  try {
    const judged = await recordAndJudge(provable, scheduler, options.settings);
    const after = provable.flatMap((rule) => {
      const verdict = judged.get(rule.id);
      return verdict ? [{ rule, ...verdict }] : [];
    });
    return {
      summary: summarise(after, options.driver.info.kind === "container"),
      verdicts: after,
    };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return {
      summary: `The server behind it could not be tried. ${error.message}`,
      verdicts: [],
    };
  }
}

/** When a wrapper loses the signal, runs the contract again on the server behind it. */
export class Prover {
  readonly #rules: readonly Rule[];
  readonly #options: SchedulerOptions;
  readonly #needless = new AbortController();
  #scheduler: Scheduler | undefined;
  #proving: Promise<[PromiseSettledResult<Proof>]> | undefined;

  constructor(rules: readonly Rule[], options: SchedulerOptions) {
    this.#rules = rules;
    this.#options = options;
  }

  #begin(main: Scheduler, serverDepth: number): Promise<[PromiseSettledResult<Proof>]> {
    const { driver, signal, onProgress } = this.#options;
    this.#scheduler = main.beside({
      ...this.#options,
      driver: bypassing(driver, serverDepth),
      signal: AbortSignal.any([signal, this.#needless.signal]),
      onProgress: ({ key, text, ...rest }) =>
        onProgress({ ...rest, key: `${PREFIX} ${key}`, text: `${PREFIX} ${text}` }),
    });
    return Promise.allSettled([prove(this.#scheduler, this.#rules, this.#options)]);
  }

  /** It takes a whole grace period to show that a shell swallows the signal, and the proof need not wait for that. */
  anticipate(main: Scheduler, tree: readonly ProcessInfo[]): void {
    const { driver, settings } = this.#options;
    const { wrapper, server } = blame(tree) ?? {};
    const isDropped =
      driver.info.kind === "container" &&
      settings.receivers === "first" &&
      hasDeafShell(tree, settings.stopSignalNumber);
    if (isDropped && wrapper && server) this.#proving ??= this.#begin(main, server.depth);
  }

  async proofFor(main: Scheduler, verdicts: readonly Judged[]): Promise<Proof | undefined> {
    const server = verdicts.flatMap(({ tree }) => tree ?? []).find(({ role }) => role === "server");
    if (!server) return void (await this.close());
    this.#proving ??= this.#begin(main, server.depth);
    const [settled] = await this.#proving;
    if (settled.status === "rejected") throw settled.reason;
    return settled.value;
  }

  /** Every start that it made, even for a proof that turned out to be needless. */
  get timelines(): Timeline[] {
    return (this.#scheduler?.timelines ?? []).map(({ scenarios, events }) => ({
      scenarios: [`${PREFIX}:${scenarios.join("+")}`],
      events,
    }));
  }

  /** Resolves once none of its starts is left. */
  async close(): Promise<void> {
    this.#needless.abort();
    await this.#proving;
  }
}
