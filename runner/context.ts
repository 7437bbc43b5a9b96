import type { Progress } from "../suites/model/result.ts";
import type { RunContext } from "../suites/model/surroundings.ts";
import type { Secrets } from "./options/secrets.ts";

export interface Watchers {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress) => void;
}

/** What one target's run gathers as it goes: things to remove, and things to say. */
export class Context implements RunContext {
  readonly signal: AbortSignal;
  readonly patienceMs: number;
  readonly secrets: Secrets;
  readonly notes: Set<string> = new Set();
  readonly caveats: Set<string> = new Set();
  readonly onProgress: Watchers["onProgress"];
  readonly #cleanUps: (() => Promise<unknown>)[] = [];
  readonly #closing = new AbortController();

  constructor({ signal, onProgress }: Watchers, secrets: Secrets, patienceMs: number) {
    this.signal = AbortSignal.any([signal, this.#closing.signal]);
    this.patienceMs = patienceMs;
    this.secrets = secrets;
    this.onProgress = (progress) => onProgress({ ...progress, text: secrets.redact(progress.text) });
  }

  readonly defer: RunContext["defer"] = (cleanUp) => void this.#cleanUps.push(cleanUp);
  readonly fail: RunContext["fail"] = (error) => this.#closing.abort(error);
  readonly note: RunContext["note"] = (text) => void this.notes.add(text);
  readonly caveat: RunContext["caveat"] = (text) => void this.caveats.add(text);
  readonly conceal: RunContext["conceal"] = (variables) => this.secrets.addVariables(variables);

  /** Ends whatever is still being set up, and tries every cleanup. Rejects with the first that failed. */
  async close(): Promise<void> {
    this.#closing.abort();
    const failures: unknown[] = [];
    for (let cleanUp = this.#cleanUps.pop(); cleanUp; cleanUp = this.#cleanUps.pop())
      await cleanUp().catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }
}
