import { UsageError } from "../../suites/model/errors.ts";
import { formatDuration } from "../../suites/model/words.ts";
import { flagOf, type OptionSpec, type Options, optionEntries, type TypedOptions } from "./table.ts";

function parseValue(key: string, spec: OptionSpec, typed: unknown): unknown {
  const { parse } = spec;
  if (!parse) return typed === true;
  try {
    if (spec.repeats) return ((typed ?? []) as string[]).map((text) => parse(text));
    const text = (typed as string | undefined) ?? spec.default;
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${flagOf(key)} ${error.message}`) : error;
  }
}

function refuseContradictions(options: Options): void {
  const { image, command, init, reach, ws, wsProtocol, wsMessage, upload, shutdownTimeout = 0, grace } = options;
  if (!image && command.length === 0) {
    throw new UsageError("Name a target: gskit test --image myapp, or gskit test --port 3000 -- node server.js");
  }
  if (image && command.length > 0)
    throw new UsageError(`Give --image or a command, not both. "${command[0]}" was read as a command.`);
  if (!image && (init || reach !== "auto"))
    throw new UsageError(`${init ? "--init" : "--reach"} applies only with --image.`);
  if (ws && ws.method !== "GET")
    throw new UsageError(`--ws takes a path: a WebSocket opens with GET, not ${ws.method}.`);
  if (upload && ["GET", "HEAD"].includes(upload.method))
    throw new UsageError("--upload needs a method that takes a body.");
  if (!ws && wsProtocol.length + wsMessage.length > 0)
    throw new UsageError("--ws-protocol and --ws-message need --ws PATH.");
  const { slow, hang, download, sse } = options;
  if (options.body && [slow, hang, upload, download, sse].every((route) => !route || route.method === "GET")) {
    throw new UsageError("--body needs a hinted route that takes one, such as --slow 'POST /report'.");
  }
  if (options.grpcPayload && options.grpc.length === 0 && !slow && !hang)
    throw new UsageError("--grpc-payload needs --grpc METHOD.");
  if (shutdownTimeout > grace) {
    throw new UsageError(
      `--shutdown-timeout ${formatDuration(shutdownTimeout)} is longer than the ${formatDuration(grace)} grace period, so SIGKILL would come first. Set --grace to what your platform allows.`,
    );
  }
}

export function parseOptions(typed: TypedOptions): Options {
  const values = optionEntries.map(([key, spec]) => [key, parseValue(key, spec, typed[key])]);
  const options = { ...Object.fromEntries(values), command: typed.command ?? [] } as Options;
  refuseContradictions(options);
  return options;
}

/** Flags win over files. */
export function environmentOf({ env, envFile }: Options): Record<string, string> {
  return Object.fromEntries([...envFile.flat(), ...env]);
}
