import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm and a terminal both deliver one Ctrl-C, so it can arrive twice. */
const ECHO_MS = 50;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number] | "SIGPIPE") {
    super(`Interrupted by ${signal}.`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** Aborts on the first signal, or once nobody reads its output, so that the run can clean up. A second one ends gskit at once. */
export function watchForInterruption(): AbortSignal {
  const controller = new AbortController();
  let first: { signal: string; at: number } | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      const interruption = new Interrupted(signal);
      if (first && (first.signal !== signal || performance.now() - first.at > ECHO_MS))
        process.exit(interruption.exitCode);
      first ??= { signal, at: performance.now() };
      controller.abort(interruption);
    });
  }
  for (const stream of [process.stdout, process.stderr])
    stream.on("error", () => controller.abort(new Interrupted("SIGPIPE")));
  // A bug in gskit must clean up too, and not end with Node's status of 1, which would read as a failed rule.
  process.on("uncaughtException", (error) => controller.abort(error));
  return controller.signal;
}
