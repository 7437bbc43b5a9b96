import { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "./service.ts";

/** Together, these stay below stop_grace_period. */
const DRAIN_MS = 3000;
const CLEANUP_MS = 750;

/** The steps, in the order that they run. */
export interface Shutdown {
  drain(): Promise<void>;
  dropRequests(): void;
  closePool(): Promise<void>;
  flushAudit(): Promise<void>;
}

export function gracefulShutdown({ server, connections, pool, audit }: Service): Shutdown {
  return {
    async drain() {
      // Only the listener: http.Server's own close also cuts responses that a slow client is still reading.
      Server.prototype.close.call(server);
      await connections.drain();
    },
    dropRequests: () => server.closeAllConnections(),
    async closePool() {
      await pool.end();
      console.log("pool closed");
    },
    async flushAudit() {
      await audit.flush();
      console.log("audit flushed");
    },
  };
}

async function shutDown(shutdown: Shutdown): Promise<never> {
  // A database that does not answer would hold pool.end() for ever.
  setTimeout(() => process.exit(1), DRAIN_MS + CLEANUP_MS);
  const drained = await Promise.race([shutdown.drain().then(() => true), sleep(DRAIN_MS, false)]);
  if (!drained) {
    console.error("out of time: dropping the requests that are left");
    shutdown.dropRequests();
  }
  // Only now, since a request may need the pool until its last moment.
  await shutdown.closePool();
  await shutdown.flushAudit();
  process.exit(drained ? 0 : 1);
}

export function shutDownOnSignal(shutdown: Shutdown): void {
  let begun = false;
  const onSignal = (signal: NodeJS.Signals): void => {
    // Removing the handler would not do: as PID 1, a signal with no handler is ignored.
    if (begun) process.exit(1);
    begun = true;
    console.log(`${signal}: draining`);
    void shutDown(shutdown);
  };
  process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
}
