import type Docker from "dockerode";
import { messageOf, RunError } from "../../../suites/model/errors.ts";
import type { Recorder } from "../../../suites/model/events.ts";
import { whenAborted, within } from "../../../suites/model/waiting.ts";

/** A busy engine may take this long over a call, but it answers a ping at once. */
const CALL_LIMIT_MS = 60_000;
const PING_LIMIT_S = 15;
const PULSE_MS = 300;
const STALL_MS = 800;

/** The engine's own words, without the client's wrapping. */
export function engineMessage(error: unknown): string {
  return messageOf(error).replace(/^\(HTTP code \d+\) [^-]*- /, "");
}

/** Awaits calls to one engine, and tells a busy one from one that has hung. */
export class Calls {
  readonly #docker: Docker;
  readonly #stallMs: number;
  /** While it is set, the cleanup does not wait as long again for each of its own calls. */
  #hang: RunError | undefined;

  constructor(docker: Docker, latencyMs: number) {
    this.#docker = docker;
    this.#stallMs = Math.round(STALL_MS + 2 * latencyMs);
  }

  #ping(): Promise<unknown> {
    return Promise.allSettled([this.#docker.ping()]);
  }

  /** Gives undefined for the HTTP statuses in `tolerated`. */
  readonly ask = async <T>(action: string, call: Promise<T>, ...tolerated: number[]): Promise<T | undefined> => {
    const settled = call.then(
      (value) => ({ value }),
      (error) => {
        if (tolerated.includes(error.statusCode)) return { value: undefined };
        throw new RunError(`The engine could not ${action}: ${engineMessage(error)}`);
      },
    );
    const beganAt = performance.now();
    for (;;) {
      const answer = await within(this.#stallMs, settled);
      if (answer) {
        this.#hang = undefined;
        return answer.value;
      }
      if (performance.now() - beganAt > CALL_LIMIT_MS)
        this.#hang ??= new RunError(`The engine did not answer in ${CALL_LIMIT_MS / 1000} s when asked to ${action}.`);
      if (this.#hang) throw this.#hang;
    }
  };

  /** Resolves if the engine hangs or goes, which a pull, a build or a wait would never notice by itself. */
  readonly watchForHang = async (signal: AbortSignal): Promise<RunError | undefined> => {
    const ended = whenAborted(signal).then(() => true);
    // Second by second, so that a time in which gskit itself stood still counts as one.
    let silentS = 0;
    while (!(await within(1000, ended))) {
      const ping = this.#docker.ping().then(
        () => true,
        (error) => error.statusCode !== undefined,
      );
      for (let isAnswered: boolean | undefined; isAnswered === undefined; ) {
        isAnswered = await within(1000, Promise.race([ping, ended]));
        silentS = isAnswered ? 0 : silentS + 1;
        if (silentS < PING_LIMIT_S) continue;
        this.#hang ??= new RunError(`The engine has hung or gone: it did not answer a ping in ${PING_LIMIT_S} s.`);
        return this.#hang;
      }
    }
    return undefined;
  };

  /** Records the first stall before `until`. An engine that stalls reports an exit late, which would count against the target. */
  readonly watchForStall = async (until: Promise<unknown>, record: Recorder): Promise<void> => {
    const ended = Promise.allSettled([until]);
    do {
      if (!(await within(this.#stallMs, this.#ping())))
        return record({ type: "stalled", who: "engine", forMs: this.#stallMs });
    } while (!(await within(PULSE_MS, ended)));
  };
}
