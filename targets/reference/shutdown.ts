import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { WebSocket } from "ws";
import type { Service } from "./service.ts";

const GOING_AWAY = 1001;
/** A peer that never answers its Close frame must not hold the exit. */
const CLOSE_REPLY_MS = 1000;

export interface Shutdown {
  readonly signals: readonly NodeJS.Signals[];
  /** How long to go on serving, while a load balancer catches up. */
  readonly lameDuckMs: number;
  /** How long the drain may take. With the delay, keep it below the platform's grace period. */
  readonly timeoutMs: number;
  stopAccepting(): void;
  dropSilentConnections(): unknown;
  endStreams(): void;
  finishRequests(): Promise<unknown>;
  finishSessions(): Promise<unknown>;
  closeWebSockets(): Promise<unknown>;
  onDrained(): void;
  onTimeout(): void;
  onSecondSignal(signal: NodeJS.Signals): void;
}

export async function closeWebSocket(socket: WebSocket, code: number = GOING_AWAY): Promise<void> {
  socket.close(code);
  await Promise.race([Promise.allSettled([once(socket, "close")]), sleep(CLOSE_REPLY_MS)]);
}

export function gracefulShutdown({ front, connections, sessions, streams, webSockets }: Service): Shutdown {
  return {
    signals: ["SIGTERM", "SIGINT"],
    lameDuckMs: Number(process.env.LAME_DUCK_MS ?? 0),
    timeoutMs: Number(process.env.SHUTDOWN_TIMEOUT_MS ?? 3000),
    // A plain listener: http.Server's own close also cuts responses that a slow client is still reading.
    stopAccepting: () => void front.listener.close(),
    dropSilentConnections: () => [...front.silent].map((socket) => socket.destroy()),
    endStreams: () => streams.end("sse", "mcp", "grpc"),
    finishRequests: () => connections.drain(),
    // Closing a session sends GOAWAY, and waits for its streams.
    finishSessions: () =>
      Promise.all(
        [...sessions].map((session) => new Promise<void>((resolve) => session.once("close", resolve).close())),
      ),
    closeWebSockets: () => Promise.all([...webSockets.clients].map((socket) => closeWebSocket(socket))),
    // Explicit, so that a forgotten timer or pool cannot keep the process alive.
    onDrained: () => process.exit(0),
    onTimeout: () => process.exit(1),
    // Removing the handler would not do: as PID 1, a signal with no handler is ignored.
    onSecondSignal: () => process.exit(1),
  };
}

export function shutDownOnSignal(shutdown: Shutdown): void {
  let begun = false;
  const onSignal = async (signal: NodeJS.Signals): Promise<void> => {
    if (begun) return shutdown.onSecondSignal(signal);
    begun = true;
    console.log(`${signal}: draining`);
    await sleep(shutdown.lameDuckMs);
    setTimeout(shutdown.onTimeout, shutdown.timeoutMs);
    shutdown.stopAccepting();
    shutdown.endStreams();
    await Promise.all([
      shutdown.dropSilentConnections(),
      shutdown.finishRequests(),
      shutdown.finishSessions(),
      shutdown.closeWebSockets(),
    ]);
    shutdown.onDrained();
  };
  for (const signal of shutdown.signals) process.on(signal, onSignal);
}
