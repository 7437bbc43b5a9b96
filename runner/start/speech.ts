import type { Protocol } from "../../suites/model/events.ts";
import type { Speech } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { Call } from "../../suites/traffic/call.ts";

const PROTOCOLS: readonly Protocol[] = ["http/1.1", "h2", "grpc"];
/** How servers say, in HTTP, that they were spoken to in the wrong way. */
const OBJECTIONS = [400, 403, 405, 415, 426, 497, 505];

export interface Heard {
  readonly speech: Speech;
  readonly status: number;
}

/** Sends the readiness request in one way. Undefined if it could not even connect. */
type Ask = (speech: Speech) => Promise<Call | undefined>;

function isUnderstood({ protocol }: Speech, { status, headers }: Call): boolean {
  if (protocol === "grpc") return headers["grpc-status"] !== undefined;
  return (
    status !== undefined && !OBJECTIONS.includes(status) && !headers["content-type"]?.startsWith("application/grpc")
  );
}

/** Finds how a port wants to be spoken to, preferring plain HTTP/1.1. */
export async function listenFor(
  { requiresTls }: Settings,
  known: Speech | undefined,
  ask: Ask,
): Promise<Heard | undefined> {
  const ways = known
    ? [known]
    : (requiresTls ? [true] : [false, true]).flatMap((tls) => PROTOCOLS.map((protocol) => ({ protocol, tls })));
  const search = async (): Promise<Heard | undefined> => {
    const objections: Heard[] = [];
    for (const speech of ways) {
      const call = await ask(speech);
      if (!call) return undefined;
      if (call.status === undefined) continue;
      if (isUnderstood(speech, call)) return { speech, status: call.status };
      if (speech.protocol !== "grpc" || known) objections.push({ speech, status: call.status });
    }
    // A server that completes a handshake objects to plain text for that reason.
    return objections.find(({ speech }) => speech.tls) ?? objections[0];
  };
  const heard = await search();
  // The server may have come up between two ways of asking.
  return heard && heard.speech !== ways[0] ? search() : heard;
}

/** Why a handshake that the user asked for can never succeed, if that is so. */
export function tlsProblem({ requiresTls }: Settings, error: NodeJS.ErrnoException | undefined): string | undefined {
  if (!requiresTls || !error) return undefined;
  if (/CERT|SIGNATURE/.test(error.code ?? "") && !error.message.includes("alert")) {
    return `has a certificate that does not verify against --ca: ${error.message}. The name checked is that of the Host header.`;
  }
  const isClearText = /wrong version number|packet length too long/.test(error.message);
  return isClearText ? "does not speak TLS. Leave out --tls and --ca, or choose another --port." : undefined;
}
