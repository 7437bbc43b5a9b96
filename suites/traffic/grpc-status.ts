const NAMES =
  "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED".split(
    " ",
  );

/** UNIMPLEMENTED is gRPC's answer to an unknown path, so it counts as 404 and not as a server error. */
const NEAREST_HTTP = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 404, 500, 503, 500, 401];

export const GRPC_OK = 0;
export const GRPC_UNIMPLEMENTED = 12;

export function grpcStatusName(code: number): string {
  return NAMES[code] ?? `status ${code}`;
}

export function nearestHttpStatus(code: number): number {
  return NEAREST_HTTP[code] ?? 500;
}
