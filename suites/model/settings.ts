import type { Receivers } from "./profiles.ts";
import type { Job } from "./step.ts";
import type { PodPlace } from "./target.ts";

export interface Route {
  readonly method: string;
  readonly path: string;
}

export interface Hints {
  readonly slow?: Route | undefined;
  readonly hang?: Route | undefined;
  readonly upload?: Route | undefined;
  readonly download?: Route | undefined;
  readonly ws?: Route | undefined;
  readonly sse?: Route | undefined;
  readonly mcp?: Route | undefined;
  readonly uses?: Route | undefined;
  readonly load?: Route | undefined;
  /** Paths of the form /package.Service/Method. */
  readonly grpc?: readonly string[];

  /** For hinted routes whose method takes a body. */
  readonly body?: Buffer | undefined;
  /** One serialised protobuf message, for hinted gRPC methods. */
  readonly grpcPayload?: Buffer | undefined;
  readonly wsProtocols?: readonly string[];
  readonly wsMessages?: readonly string[];
}

/** What scenarios and rules know besides the timelines. */
export interface Settings {
  readonly stopSignal: string;
  readonly stopSignalNumber: number;
  readonly graceMs: number;
  readonly receivers: Receivers;
  readonly routingLagMs: number;
  /** The platform can do a real rolling update. */
  readonly rollsOut: boolean;
  readonly pod: PodPlace | undefined;
  /** A load balancer learns of the stop only from the readiness route. */
  readonly balancerPolls: boolean;
  /** False for a worker. */
  readonly hasPort: boolean;
  readonly dependencies: readonly string[];
  readonly job: Job | undefined;
  /** Patterns for the lines that a whole cleanup logs, in order. */
  readonly cleanupLogs: readonly string[];
  readonly shutdownTimeoutMs: number | undefined;
  readonly secondSignal: "kills" | "ignored";
  readonly hints: Hints;
  /** Without it, TLS is still tried when plain text gets no answer. */
  readonly requiresTls: boolean;
  /** Without one, any certificate is accepted: the target is gskit's own. */
  readonly ca: Buffer | undefined;
  /** A forwarder stands between gskit and the server, with buffers of its own. */
  readonly forwarded: boolean;
  readonly readyPath: string | undefined;
  /** The user's headers, with lower-case names. They go only to routes that the user named. */
  readonly headers: Readonly<Record<string, string>>;
  /** A random path, so that unhinted requests reach no real handler. */
  readonly unusedPath: string;
}
