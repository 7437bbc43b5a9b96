import type { RequestInfo } from "../model/events.ts";
import type { Route, Settings } from "../model/settings.ts";
import type { Call } from "./call.ts";

export interface Request extends RequestInfo {
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer | undefined;
}

/** A request on the wire. The two methods do nothing unless part of it is being withheld. */
export interface SentRequest {
  readonly call: Call;
  /** Sends one more byte, so that the server's idle timeout does not end it. */
  drip(): void;
  release(): void;
}

/** An unterminated string: no streaming parser rejects it early, and none accepts it whole. */
const INVALID_JSON = Buffer.from('{"gskit":"'.padEnd(1024, "x"));

/** A request to a route that the user named, with their headers. */
export function hinted({ headers }: Settings, purpose: string, route: Route): Request {
  return { purpose, ...route, headers: { host: "localhost", "user-agent": "gskit", accept: "*/*", ...headers } };
}

/** A request that the user did not ask for, so it carries none of their credentials. */
export function unhinted(settings: Settings, purpose: string, route: Route): Request {
  const { host } = settings.headers;
  return hinted({ ...settings, headers: host === undefined ? {} : { host } }, purpose, route);
}

export function withHeaders(request: Request, headers: Request["headers"]): Request {
  return { ...request, headers: { ...request.headers, ...headers } };
}

export function readinessRequest(settings: Settings, purpose: string): Request {
  const { readyPath } = settings;
  return (readyPath ? hinted : unhinted)(settings, purpose, { method: "GET", path: readyPath ?? "/" });
}

/** Most servers wait for a JSON body before they route. Spring waits only for a form. */
const BODY_TYPES = { json: "application/json", form: "multipart/form-data; boundary=absent" };

/** POSTs that cannot change data, even on a catch-all route. */
export function harmlessPosts(settings: Settings, purpose: string): Request[] {
  return Object.entries(BODY_TYPES).map(([name, type]) => {
    const request = unhinted(settings, purpose, { method: "POST", path: `${settings.unusedPath}-${name}` });
    return { ...withHeaders(request, { "content-type": type }), body: INVALID_JSON };
  });
}
