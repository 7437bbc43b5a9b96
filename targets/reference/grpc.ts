import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import { SLOW_MS } from "./routes.ts";
import type { Streams } from "./streams.ts";

const [OK, UNIMPLEMENTED, UNAVAILABLE] = [0, 12, 14];
/** One framed message whose first field is 1, which for a health check means SERVING. */
const MESSAGE = Buffer.from([0, 0, 0, 0, 2, 0x08, 0x01]);

export function endCall(response: Http2ServerResponse, status: number, message: Buffer | string = ""): void {
  if (response.writableEnded || response.stream.destroyed) return;
  response.addTrailers({ "grpc-status": status });
  response.end(message);
}

/** The health service, and demo.Demo with a slow call and an endless stream. */
export function serveGrpc(request: Http2ServerRequest, response: Http2ServerResponse, streams: Streams): void {
  response.setHeader("content-type", "application/grpc");
  request.resume().on("end", () => {
    switch (request.url) {
      case "/grpc.health.v1.Health/Check":
        return endCall(response, OK, MESSAGE);
      case "/demo.Demo/Slow":
        return setTimeout(endCall, SLOW_MS, response, OK, MESSAGE);
      case "/grpc.health.v1.Health/Watch":
      case "/demo.Demo/Ticks":
        response.write(MESSAGE);
        return streams.add("grpc", response, () => endCall(response, UNAVAILABLE));
      default:
        return endCall(response, UNIMPLEMENTED);
    }
  });
}
