import type { Protocol } from "../model/events.ts";
import type { Speech } from "../model/scenario.ts";
import type { Route, Settings } from "../model/settings.ts";
import { builtInCall, HEALTH_CHECK, healthWatch, hintedCall, holdableCalls } from "./grpc-requests.ts";
import { hinted, type Request, unhinted, withHeaders } from "./request.ts";

/** An unterminated string: no streaming parser rejects it early, and none accepts it whole. */
const INVALID_JSON = Buffer.from('{"gskit":"'.padEnd(1024, "x"));
/** Most servers wait for a JSON body before they route. Spring waits only for a form. */
const BODY_TYPES = { json: "application/json", form: "multipart/form-data; boundary=absent" };

/** The requests that the core rules need, in terms that one kind of server understands. */
export interface Dialect {
  readiness(settings: Settings, purpose: string): Request;
  /** Cheap, and reaches no real handler. */
  unused(settings: Settings, purpose: string): Request;
  route(settings: Settings, purpose: string, route: Route): Request;
  /** Requests that can be held with no hint, best first. None can change data, even on a catch-all route. */
  holdable(settings: Settings, purpose: string): Request[];
  /** The last resort, given a request that the server is known to answer. */
  weakHold(settings: Settings, probe: Request): Request;
  /** Requests that may be streams with no end. */
  endless(settings: Settings, purpose: string): Request[];
}

const http1: Dialect = {
  readiness: (settings, purpose) =>
    (settings.readyPath ? hinted : unhinted)(settings, purpose, { method: "GET", path: settings.readyPath ?? "/" }),
  unused: (settings, purpose) => unhinted(settings, purpose, { method: "GET", path: settings.unusedPath }),
  route: hinted,
  holdable: (settings, purpose) =>
    Object.entries(BODY_TYPES).map(([name, type]) => {
      const request = unhinted(settings, purpose, { method: "POST", path: `${settings.unusedPath}-${name}` });
      return { ...withHeaders(request, { "content-type": type }), body: INVALID_JSON, hold: "half-body" };
    }),
  weakHold: (_settings, probe) => ({ ...probe, hold: "half-head" }),
  endless: () => [],
};

const h2: Dialect = { ...http1, weakHold: (_settings, probe) => ({ ...probe, hold: "closed-window" }) };

const grpc: Dialect = {
  readiness: (settings, purpose) => builtInCall(settings, purpose, HEALTH_CHECK),
  unused: (settings, purpose) => ({
    ...builtInCall(settings, purpose, `${settings.unusedPath}/Probe`),
    label: "a new call",
  }),
  route: (settings, purpose, { path }) => hintedCall(settings, purpose, path),
  holdable: (settings, purpose) => [
    ...holdableCalls(settings, purpose),
    ...(settings.hints.grpc ?? []).map(
      (path): Request => ({ ...hintedCall(settings, purpose, path), hold: "half-message" }),
    ),
  ],
  weakHold: (_settings, probe) => ({ ...probe, label: "half a gRPC message", hold: "half-message" }),
  endless: (settings, purpose) => [
    healthWatch(settings, purpose),
    ...(settings.hints.grpc ?? []).map((path) => hintedCall(settings, purpose, path)),
  ],
};

export const dialects: Readonly<Record<Protocol, Dialect>> = { "http/1.1": http1, h2, grpc };

export function dialectOf({ protocol }: Speech): Dialect {
  return dialects[protocol];
}
