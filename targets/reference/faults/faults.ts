import { setTimeout as sleep } from "node:timers/promises";
import { closeWebSocket } from "../shutdown.ts";
import { answerInFlight, type Change, nothing, until } from "./change.ts";
import { connectionFaults } from "./connection-faults.ts";

const answerAtOnce =
  (status: number): Change =>
  (service, good) => ({
    finishRequests(): Promise<unknown> {
      answerInFlight(service, status);
      return good.finishRequests();
    },
  });

/** One mistake each. */
export const faults: Record<string, Change> = {
  "no-handler": () => ({ signals: [] }),
  "no-drain": () => ({ finishRequests: nothing }),
  "sleep-then-exit": () => ({ lameDuckMs: 1500, stopAccepting: () => process.exit(0) }),
  "short-deadline": () => ({ timeoutMs: 300 }),
  "cancels-requests": answerAtOnce(500),
  "empty-responses": answerAtOnce(200),
  "late-503": answerAtOnce(503),

  "keeps-accepting": ({ connections }) => ({
    stopAccepting: nothing,
    finishRequests: () => until(() => connections.inFlight.length === 0),
  }),
  "stalls-connections": ({ front }) => ({
    stopAccepting: () =>
      void front.listener.removeAllListeners("connection").on("connection", (socket) => socket.on("error", nothing)),
  }),

  "no-close-frame": () => ({ closeWebSockets: nothing }),
  "close-frames-not-awaited": ({ webSockets }) => ({
    async closeWebSockets(): Promise<void> {
      for (const [index, socket] of [...webSockets.clients].entries()) setTimeout(closeWebSocket, 4 * index, socket);
    },
  }),
  "websockets-left-open": ({ webSockets }) => ({ closeWebSockets: () => until(() => webSockets.clients.size === 0) }),
  "odd-close-code": ({ webSockets }) => ({
    closeWebSockets: () => Promise.all([...webSockets.clients].map((socket) => closeWebSocket(socket, 1011))),
  }),

  "waits-for-every-peer": ({ webSockets, connections }, good) => ({
    closeWebSockets: () => good.closeWebSockets().then(() => until(() => webSockets.clients.size === 0)),
    onTimeout: () => connections.inFlight.map((response) => response.destroy()),
  }),

  "ignores-second-signal": () => ({ onSecondSignal: nothing }),
  "only-sigint-forces": () => ({ onSecondSignal: (signal) => signal === "SIGINT" && process.exit(1) }),
  // Fatal under an init, and ignored as PID 1.
  "handler-used-once": (_service, good) => ({
    stopAccepting(): void {
      process.removeAllListeners("SIGTERM").removeAllListeners("SIGINT");
      good.stopAccepting();
    },
  }),

  "no-deadline": () => ({ timeoutMs: 3_600_000 }),
  "never-exits": ({ connections }) => {
    setInterval(nothing, 1000);
    return { onDrained: nothing, onTimeout: () => connections.inFlight.map((response) => response.destroy()) };
  },
  lingers: (_service, good) => {
    let drained = false;
    return {
      onDrained(): void {
        drained = true;
        void sleep(3000).then(good.onDrained);
      },
      onTimeout: () => drained || good.onTimeout(),
    };
  },
  "error-status": () => ({ onDrained: () => process.exit(1) }),

  ...connectionFaults,
};
