import type { Claim } from "../../suites/model/certificate.ts";
import type { Options } from "../api/options.ts";

/** Nothing here may change without a new version, or two certificates would not mean the same. */
export const CONTRACT = {
  version: 1,
  repetitions: 3,
  chaos: { seed: 1, options: { runs: 12, connections: 32, rate: 300 } },
  options: {
    port: 8080,
    env: { PORT: 8080, SHUTDOWN_TIMEOUT_MS: 3000 },
    profile: "docker",
    grace: "6s",
    shutdownTimeout: "3s",
    secondSignal: "kills",
  },
  coreRules: [
    "signal/forwarded",
    "http/in-flight",
    "http/new-connections",
    "signal/second",
    "exit/deadline",
    "exit/prompt",
    "exit/status",
    "http/slow-client",
  ],
  claims: {
    http: {
      rules: ["http/upload", "http/download", "http/keep-alive"],
      hints: { slow: "/slow", hang: "/hang", upload: "/upload", download: "/download" },
    },
    websocket: { rules: ["websocket/close-frame"], hints: { ws: "/ws" } },
    sse: { rules: ["sse/end"], hints: { sse: "/events" } },
    http2: { rules: ["http2/goaway"], hints: {} },
    grpc: { rules: ["grpc/drain"], hints: { grpc: ["demo.Demo/Slow", "demo.Demo/Ticks"] } },
    mcp: { rules: ["mcp/end"], hints: { mcp: "/mcp" } },
  } satisfies Record<Claim, { rules: string[]; hints: Options }>,
  /** For a server that claims gRPC and not HTTP. */
  grpcOnlyHints: { slow: "/demo.Demo/Slow", hang: "/demo.Demo/Hang" },
} as const;

export function rulesFor(claims: readonly Claim[]): string[] {
  return [...CONTRACT.coreRules, ...claims.flatMap((claim) => CONTRACT.claims[claim].rules)];
}

/** What the user may say about a certification: nothing that bears on a verdict. */
export type Circumstances = Pick<Options, "jobs" | "reach" | "readyTimeout" | "buildArg">;

/** Every rule is required, so none can pass by being absent. */
function demandsOf(claims: readonly Claim[]): Options {
  const hints = Object.assign({}, CONTRACT.grpcOnlyHints, ...claims.map((claim) => CONTRACT.claims[claim].hints));
  return { ...hints, only: rulesFor(claims), require: rulesFor(claims) };
}

/** The options under which an adapter is started and, once its claims are known, judged. */
export function optionsFor(
  launch: Options,
  claims: readonly Claim[] | undefined,
  circumstances: Circumstances,
): Options {
  const joined = (...lists: unknown[]): string[] => lists.flatMap((list) => list ?? []) as string[];
  return {
    ...launch,
    ...circumstances,
    ...CONTRACT.options,
    ...(claims && demandsOf(claims)),
    env: joined(
      launch.env,
      Object.entries(CONTRACT.options.env).map((pair) => pair.join("=")),
    ),
    buildArg: launch.build ? joined(launch.buildArg, circumstances.buildArg) : undefined,
  };
}
