import type { Settings } from "../model/settings.ts";
import { hinted, type Request, unhinted, withHeaders } from "./request.ts";

export const HEALTH_CHECK = "/grpc.health.v1.Health/Check";
const HEALTH_WATCH = "/grpc.health.v1.Health/Watch";
const REFLECTION = ["v1", "v1alpha"].map(
  (version) => `/grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`,
);
/** ServerReflectionRequest { list_services: "" } */
const LIST_SERVICES = Buffer.from([0x3a, 0x00]);
/** Valid for every protobuf type. */
const EMPTY = Buffer.alloc(0);

function frame(message: Buffer): Buffer {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

function asGrpc(request: Request, ...messages: Buffer[]): Request {
  const headers = { "content-type": "application/grpc", te: "trailers" };
  return {
    ...withHeaders(request, headers),
    isGrpc: true,
    isHttp2: true,
    label: `the call ${request.path.replace(/^.*\./, "")}`,
    body: Buffer.concat(messages.map(frame)),
  };
}

export function builtInCall(settings: Settings, purpose: string, path: string): Request {
  return asGrpc(unhinted(settings, purpose, { method: "POST", path }), EMPTY);
}

export function hintedCall(settings: Settings, purpose: string, path: string): Request {
  return asGrpc(hinted(settings, purpose, { method: "POST", path }), settings.hints.grpcPayload ?? EMPTY);
}

export function healthWatch(settings: Settings, purpose: string): Request {
  return builtInCall(settings, purpose, HEALTH_WATCH);
}

/**
 * Calls that need no .proto file and can be held open. Reflection is a real call under way once its
 * first message is answered. Half a health check may not have reached a handler.
 */
export function holdableCalls(settings: Settings, purpose: string): Request[] {
  const reflect = (path: string): Request => ({
    ...asGrpc(unhinted(settings, purpose, { method: "POST", path }), LIST_SERVICES, LIST_SERVICES),
    label: "a reflection call",
    hold: "open-stream",
  });
  return [
    ...REFLECTION.map(reflect),
    { ...builtInCall(settings, purpose, HEALTH_CHECK), label: "half a health check", hold: "half-message" },
  ];
}
