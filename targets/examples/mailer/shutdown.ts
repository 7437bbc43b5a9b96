import type { RedisClientType } from "redis";

/** Longer than a job, and below stop_grace_period. */
const TIMEOUT_MS = 3000;

/** The steps, in the order that they run. */
export interface Shutdown {
  stopTakingJobs(): void;
  finishJob(): Promise<void>;
  closeConnection(): Promise<void>;
}

export function gracefulShutdown(redis: RedisClientType, stop: AbortController, working: Promise<void>): Shutdown {
  return {
    stopTakingJobs: () => stop.abort(),
    finishJob: () => working,
    async closeConnection() {
      await redis.close();
      console.log("connection closed");
    },
  };
}

async function shutDown(shutdown: Shutdown): Promise<never> {
  setTimeout(() => process.exit(1), TIMEOUT_MS);
  shutdown.stopTakingJobs();
  await shutdown.finishJob();
  // Only now, since the job records its result through this connection.
  await shutdown.closeConnection();
  process.exit(0);
}

export function shutDownOnSignal(shutdown: Shutdown): void {
  let begun = false;
  const onSignal = (signal: NodeJS.Signals): void => {
    // Removing the handler would not do: as PID 1, a signal with no handler is ignored.
    if (begun) process.exit(1);
    begun = true;
    console.log(`${signal}: stopping`);
    void shutDown(shutdown);
  };
  process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
}
