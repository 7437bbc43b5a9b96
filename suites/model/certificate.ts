// The published JSON Schemas are made from this file too.

export type Claim = "http" | "websocket" | "sse" | "http2" | "grpc" | "mcp";

export const CLAIMS: Readonly<Record<Claim, string>> = {
  http: "HTTP",
  websocket: "WebSocket",
  sse: "SSE",
  http2: "HTTP/2",
  grpc: "gRPC",
  mcp: "MCP",
};

export interface CertifiedRule {
  readonly id: string;
  readonly status: "pass" | "warn" | "fail" | "inconclusive" | "skip";
  readonly summary: string;
  /** The adapter's own account of why it falls short. It excuses nothing. */
  readonly note?: string;
}

/** What `gskit certify` found of one form of one adapter. */
export interface Certificate {
  readonly certificateVersion: 1;
  readonly certified: boolean;
  readonly contractVersion: number;
  readonly gskitVersion: string;
  /** In ISO 8601. */
  readonly issuedAt: string;
  readonly framework: string;
  readonly frameworkVersion?: string;
  readonly variant?: string;
  /** The id of the image, which is the digest of its configuration. Missing if it could not be built. */
  readonly imageDigest?: string;
  /** What was run in it, where that is not the image's own command. */
  readonly command?: readonly string[];
  readonly protocols: readonly Claim[];
  /** How many times the contract was run. It stops at the first that does not hold. */
  readonly repetitions: number;
  /** Missing if the contract did not hold, so that there was no campaign. */
  readonly chaos?: { readonly seed: number; readonly runs: number; readonly sent: number; readonly lost: number };
  /** The rules that its claims call for, each with its worst result. */
  readonly rules: readonly CertifiedRule[];
}

export function nameOfCertified({ framework, frameworkVersion, variant }: Certificate): string {
  return `${[framework, frameworkVersion].filter(Boolean).join(" ")}${variant ? ` (${variant})` : ""}`;
}
