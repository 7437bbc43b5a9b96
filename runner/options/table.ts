import type { Route } from "../../suites/model/settings.ts";
import { signalName } from "../../targets/drivers/signals.ts";
import { envFile } from "./env-file.ts";
import { certificateFile, hexOrFile, textOrFile } from "./files.ts";
import { duration, grpcMethod, header, integer, oneOf, path, route, token, variable, word } from "./values.ts";

export interface OptionSpec<Value = unknown> {
  readonly group: string;
  readonly help: string;
  /** What the help shows after the flag. A switch has none. */
  readonly value?: string;
  readonly parse?: (text: string) => Value;
  readonly repeats?: true;
  readonly default?: string;
  /** It chooses rules or output, and so is left out of the command that repeats a failure. */
  readonly presentation?: true;
}

const TARGET = "Starting and reaching the target:";
const HINTS = "Hints, each a path or 'METHOD PATH':";
const CONTENT = "What hinted routes are sent:";
const PLATFORM = "The platform, and what the server promises:";
const RUN = "The run:";

function ruleList(text: string): string[] {
  return word(text)
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
}

/** Each option, once. Its flag, its help and its type all follow from this. */
export const optionTable = {
  image: { group: TARGET, value: "IMAGE", parse: word, help: "the image to test, pulled if missing" },
  port: {
    group: TARGET,
    value: "PORT",
    parse: integer(1, 65_535),
    help: "the port that it serves on (default: found out)",
  },
  ready: {
    group: TARGET,
    value: "PATH",
    parse: path,
    help: "the readiness route (default: any answer below 500 on /)",
  },
  readyTimeout: {
    group: TARGET,
    value: "TIME",
    parse: duration,
    default: "120s",
    help: "how long it may take to get ready",
  },
  env: { group: TARGET, value: "K=V", parse: variable, repeats: true, help: "an environment variable" },
  envFile: { group: TARGET, value: "FILE", parse: envFile, repeats: true, help: "a file of environment variables" },
  init: { group: TARGET, help: "run an init as PID 1, like docker run --init" },
  header: {
    group: TARGET,
    value: "'K: V'",
    parse: header,
    repeats: true,
    help: "a header for hinted routes and --ready",
  },

  tls: { group: TARGET, help: "speak TLS, and accept any certificate (default: found out)" },
  ca: {
    group: TARGET,
    value: "FILE",
    parse: certificateFile,
    help: "speak TLS, and verify the certificate against this file",
  },

  slow: { group: HINTS, value: "ROUTE", parse: route, help: "answers after a second or two" },
  hang: { group: HINTS, value: "ROUTE", parse: route, help: "never answers" },
  upload: {
    group: HINTS,
    value: "ROUTE",
    parse: (text: string): Route => route(text, "POST"),
    help: "reads a request body",
  },
  download: { group: HINTS, value: "ROUTE", parse: route, help: "sends 16 MiB or more" },
  ws: { group: HINTS, value: "PATH", parse: route, help: "upgrades to a WebSocket, or is Socket.IO's" },
  sse: { group: HINTS, value: "ROUTE", parse: route, help: "is a stream of server-sent events" },
  mcp: { group: HINTS, value: "PATH", parse: route, help: "is an MCP endpoint" },
  grpc: {
    group: HINTS,
    value: "METHOD",
    parse: grpcMethod,
    repeats: true,
    help: "a slow or streaming package.Service/Method",
  },

  body: { group: CONTENT, value: "TEXT", parse: textOrFile, help: "the body for hinted POST and PUT routes, or @FILE" },
  grpcPayload: {
    group: CONTENT,
    value: "HEX",
    parse: hexOrFile,
    help: "a serialised message for --grpc, or @FILE (default: empty)",
  },
  wsProtocol: { group: CONTENT, value: "NAME", parse: token, repeats: true, help: "a WebSocket subprotocol" },
  wsMessage: {
    group: CONTENT,
    value: "TEXT",
    parse: (text: string): string => textOrFile(text).toString(),
    repeats: true,
    help: "a message to send first, such as a login, or @FILE",
  },

  grace: {
    group: PLATFORM,
    value: "TIME",
    parse: duration,
    default: "10s",
    help: "the time from the stop signal to SIGKILL",
  },
  signal: {
    group: PLATFORM,
    value: "NAME",
    parse: (text: string): string => signalName(word(text)),
    help: "the stop signal (default: the image's, or SIGTERM)",
  },
  shutdownTimeout: {
    group: PLATFORM,
    value: "TIME",
    parse: duration,
    help: "when the server gives up on a stuck request",
  },
  secondSignal: {
    group: PLATFORM,
    value: "MODE",
    parse: oneOf("kills", "ignored"),
    default: "kills",
    help: "what a second signal does: kills or ignored",
  },

  only: {
    group: RUN,
    value: "RULES",
    parse: ruleList,
    repeats: true,
    presentation: true,
    help: "judge only these rules or subjects",
  },
  skip: { group: RUN, value: "RULES", parse: ruleList, repeats: true, presentation: true, help: "leave these out" },
  require: {
    group: RUN,
    value: "RULES",
    parse: ruleList,
    repeats: true,
    presentation: true,
    help: "do not pass if these go untested",
  },
  strict: { group: RUN, help: "fail on warnings" },
  repeat: { group: RUN, value: "N", parse: integer(1, 1000), default: "1", help: "run everything this many times" },
  jobs: { group: RUN, value: "N", parse: integer(1, 64), help: "starts side by side (default: by CPU and memory)" },
  reach: {
    group: RUN,
    value: "MODE",
    parse: oneOf("auto", "direct", "published"),
    default: "auto",
    help: "how to reach a container: auto, direct or published",
  },
  json: {
    group: RUN,
    value: "FILE",
    parse: word,
    presentation: true,
    help: "write the result as JSON, or - for standard output",
  },
} as const satisfies Record<string, OptionSpec>;

type Table = typeof optionTable;
export type OptionKey = keyof Table;

type Parsed<Spec> = Spec extends { parse: (text: string) => infer Value }
  ? Spec extends { repeats: true }
    ? Value[]
    : Spec extends { default: string }
      ? Value
      : Value | undefined
  : boolean;
type Typed<Spec> = Spec extends { repeats: true }
  ? readonly string[]
  : Spec extends { value: string }
    ? string
    : boolean;

/** Options as the user typed them. */
export type TypedOptions = { readonly [Key in OptionKey]?: Typed<Table[Key]> } & {
  readonly command?: readonly string[];
};
export type Options = { readonly [Key in OptionKey]: Parsed<Table[Key]> } & { readonly command: readonly string[] };

export const optionEntries = Object.entries(optionTable) as [OptionKey, OptionSpec][];

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
