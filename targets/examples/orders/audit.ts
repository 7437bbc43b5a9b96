import { appendFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

/** Stands for the round trip to a remote audit store. */
const LATENCY_MS = 200;

/** Counts requests in memory, so the record is lost unless it is flushed before the exit. */
export class Audit {
  #requests = 0;

  countRequest(): void {
    this.#requests++;
  }

  async flush(): Promise<void> {
    await sleep(LATENCY_MS);
    await appendFile("audit.log", `${JSON.stringify({ at: new Date(), requests: this.#requests })}\n`);
  }
}
