// Mistakes for gskit to find. Leave this file out of a copy.
import type { Service } from "./service.ts";
import type { Shutdown } from "./shutdown.ts";

export function withFault(correct: Shutdown, { pool }: Service, fault: string | undefined): Shutdown {
  if (!fault) return correct;
  switch (fault) {
    case "pool-closed-first": {
      let ended: Promise<void> | undefined;
      return {
        ...correct,
        drain() {
          ended = pool.end();
          return correct.drain();
        },
        async closePool() {
          await ended;
          console.log("pool closed");
        },
      };
    }
    case "cleanup-not-awaited":
      return { ...correct, flushAudit: async () => void correct.flushAudit() };
    default:
      throw new Error(`FAULT is "${fault}", but must be pool-closed-first or cleanup-not-awaited.`);
  }
}
