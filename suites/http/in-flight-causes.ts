import { eventsOf } from "../model/events.ts";
import type { Settings } from "../model/settings.ts";
import type { Stop } from "../model/stop.ts";
import { treeOf } from "../signal/process-tree.ts";

export const causes = {
  "no-drain": {
    cause:
      "The process exits, or closes its connections, without waiting for the requests on them. With workers, it may be their parent that does not wait for them to exit.",
    fix: "Wait for the drain before exiting: exit in the callback of `server.close` in Node, and keep `main` from returning until `Shutdown` has in Go.",
  },
  "no-handler": {
    cause: "The server has no handler for the signal, so the signal itself ends it.",
    fix: "Handle the signal: stop accepting connections, wait for requests in flight, then exit.",
  },
  "cancelled-context": {
    cause: "`Shutdown` is given the context that the signal has just cancelled, so it returns at once.",
    fix: "Derive its timeout from context.Background(), not from the signal's context.",
  },
  "fatal-on-closed": {
    cause: "`ListenAndServe` returns ErrServerClosed as soon as `Shutdown` begins, and that is treated as fatal.",
    fix: "Ignore the error when errors.Is(err, http.ErrServerClosed), and wait for `Shutdown` to return.",
  },
  "fast-stop-signal": {
    cause: "For this server SIGTERM means a fast stop. It drains on another signal.",
    fix: "Set STOPSIGNAL in the image: SIGQUIT for nginx and PHP-FPM, SIGWINCH for Apache, SIGUSR1 for HAProxy.",
  },
  "fixed-sleep": {
    cause: "The server goes on serving for a fixed time and then exits, whatever is in flight.",
    fix: "After the delay, close the listener and wait for the requests in flight.",
  },
  "short-timer": {
    cause: "The exit follows a short, fixed wait, not the end of the requests in flight.",
    fix: "Exit when the last request has finished, and keep the timer only as a deadline, just inside the grace period.",
  },
  "short-deadline": {
    cause:
      "A timer ends the drain before an ordinary request can finish: the server's own, or a supervisor's (pm2 allows 1.6 s).",
    fix: "Raise that timeout above your slowest request, keeping it inside the grace period.",
  },
  cancelled: {
    cause: "Handlers are cancelled, or something that they need is closed, before the drain ends.",
    fix: "Drain first and release afterwards. Do not derive request contexts from the one that the signal cancels (BaseContext in Go).",
  },
  unavailable: {
    cause: "The check that turns new requests away also catches those that had already begun.",
    fix: "Decide once, when a request arrives, and let those already accepted finish.",
  },
  unanswered: {
    cause: "The server stops working on its requests when the signal comes, but keeps their connections.",
    fix: "Keep workers running until the drain ends, and do not block in the signal handler.",
  },
};
export type Cause = keyof typeof causes;

const FAST_ON_SIGTERM = /^(\S*\/)?(nginx|openresty|apache2|httpd|haproxy|php-fpm)/;
/** Go's runtime exits with this as PID 1, where re-raising an unhandled signal does nothing. */
const GO_UNHANDLED_STATUS = 2;

/** Tells apart, by what surrounds it, the mistakes that all look like an instant cut on the wire. */
export function causeOfInstantCut(stop: Stop, { stopSignal, stopSignalNumber }: Settings): Cause {
  const isFastServer = treeOf(stop.timeline).some(({ command }) => FAST_ON_SIGTERM.test(command));
  if (stopSignal === "SIGTERM" && isFastServer) return "fast-stop-signal";
  const lastWords = eventsOf(stop.timeline, "log")
    .flatMap(({ at, text }) => (at > stop.signal.at ? [text] : []))
    .join("\n");
  if (lastWords.includes("http: Server closed") && stop.exit?.status !== 0) return "fatal-on-closed";
  if (lastWords.includes("context canceled")) return "cancelled-context";
  const diedOfIt = stop.exit?.status === 128 + stopSignalNumber || stop.exit?.status === GO_UNHANDLED_STATUS;
  return !lastWords && diedOfIt ? "no-handler" : "no-drain";
}
