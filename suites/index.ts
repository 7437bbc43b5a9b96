import { cleanupLogged } from "./cleanup/logged.ts";
import { cleanupOrder } from "./cleanup/order.ts";
import { deadline } from "./exit/deadline.ts";
import { prompt } from "./exit/prompt.ts";
import { status } from "./exit/status.ts";
import { grpcDrain } from "./grpc/drain.ts";
import { download } from "./http/download.ts";
import { inFlight } from "./http/in-flight.ts";
import { keepAlive } from "./http/keep-alive.ts";
import { newConnections } from "./http/new-connections.ts";
import { slowClient } from "./http/slow-client.ts";
import { upload } from "./http/upload.ts";
import { goaway } from "./http2/goaway.ts";
import { mcpEnd } from "./mcp/end.ts";
import type { Rule } from "./model/rule.ts";
import { withdrawn } from "./readiness/withdrawn.ts";
import { noLoss } from "./rollout/no-loss.ts";
import { forwarded } from "./signal/forwarded.ts";
import { second } from "./signal/second.ts";
import { sseEnd } from "./sse/end.ts";
import { closeFrame } from "./websocket/close-frame.ts";
import { job } from "./worker/job.ts";

/** The contract, in the order that it is reported. A rule comes after those that block it. */
export const rules: readonly Rule[] = [
  forwarded,
  inFlight,
  newConnections,
  closeFrame,
  second,
  deadline,
  prompt,
  status,
  upload,
  download,
  keepAlive,
  slowClient,
  sseEnd,
  mcpEnd,
  goaway,
  grpcDrain,
  cleanupOrder,
  cleanupLogged,
  job,
  withdrawn,
  noLoss,
];
