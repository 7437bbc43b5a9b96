import type { RequestInfo } from "../model/events.ts";
import type { Route, Settings } from "../model/settings.ts";
import type { Call } from "./call.ts";

export interface Request extends RequestInfo {
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer | undefined;
  /** Its status comes in trailers, and is reported as the nearest HTTP status. */
  readonly isGrpc?: boolean;
  /** Sent over HTTP/2 even to a server that prefers HTTP/1.1. */
  readonly isHttp2?: boolean;
}

/** A request on the wire. The two methods do nothing unless part of it is being withheld. */
export interface SentRequest {
  readonly call: Call;
  /** Sends one more byte, so that the server's idle timeout does not end it. */
  drip(): void;
  release(): void;
}

/** A request to a route that the user named, with their headers and, if its method takes one, their body. */
export function hinted({ headers, hints }: Settings, purpose: string, route: Route): Request {
  const body = ["GET", "HEAD"].includes(route.method) ? undefined : hints.body;
  const type = body && {
    "content-type": /^\s*[[{]/.test(body.toString("utf8", 0, 100)) ? "application/json" : "application/octet-stream",
  };
  return {
    purpose,
    ...route,
    body,
    headers: { host: "localhost", "user-agent": "gskit", accept: "*/*", ...type, ...headers },
  };
}

/** A request that the user did not ask for, so it carries none of their credentials. */
export function unhinted(settings: Settings, purpose: string, route: Route): Request {
  const { host } = settings.headers;
  return hinted({ ...settings, hints: {}, headers: host === undefined ? {} : { host } }, purpose, route);
}

export function withHeaders(request: Request, headers: Request["headers"]): Request {
  return { ...request, headers: { ...request.headers, ...headers } };
}

/** Whether the request stays unfinished until gskit releases it. */
export function isWithheld({ hold }: RequestInfo): boolean {
  return hold !== undefined && hold !== "slow" && hold !== "hang" && hold !== "dependency";
}
