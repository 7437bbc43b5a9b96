import { profileNames } from "../../suites/model/profiles.ts";
import type { Route } from "../../suites/model/settings.ts";
import { signalName } from "../../targets/drivers/signals.ts";
import { anchorAtFile, anchorMount, anchorPath } from "./anchors.ts";
import { envFile } from "./env-file.ts";
import { certificateFile, hexOrFile, textOrFile } from "./files.ts";
import type { OptionSpec, OptionTable, ParsedOptions } from "./spec.ts";
import { action, pattern, setUpStep, step } from "./steps.ts";
import type { Level } from "./values.ts";
import {
  cores,
  date,
  duration,
  durationOrZero,
  grpcMethod,
  header,
  integer,
  level,
  mount,
  oneOf,
  path,
  port,
  route,
  shard,
  size,
  token,
  variable,
  word,
} from "./values.ts";

const SOURCE = "What to test:";
const LAUNCH = "Starting it:";
const TARGET = "Reaching it:";
const WORK =
  "Jobs and cleanup. A STEP is `log TEXT`, `run COMMAND`, `exec SERVICE COMMAND`, `task COMMAND` or `METHOD PATH [BODY]`:";
const HINTS = "Hints, each a path or 'METHOD PATH':";
const CONTENT = "What hinted routes are sent:";
const PLATFORM = "The platform, and what the server promises:";
const RUN = "The run:";
export const CHAOS = "Chaos:";
export const REPORTS = "Reports, each to a file or to - for standard output:";

function ruleList(text: string): string[] {
  return word(text)
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
}

function choice<const Choice extends string>(
  ...choices: Choice[]
): { choices: Choice[]; parse: (text: string) => Choice } {
  return { choices, parse: oneOf(...choices) };
}

/** What the target and its dependencies both take. */
const launchTable = {
  command: { words: true, scope: "file", help: "the local command to test, or the container's command" },
  env: { group: LAUNCH, value: "K=V", parse: variable, repeats: true, pairs: "=", help: "an environment variable" },
  envFile: {
    group: LAUNCH,
    value: "FILE",
    parse: envFile,
    repeats: true,
    anchor: anchorPath,
    help: "a file of environment variables",
  },
  entrypoint: { group: LAUNCH, value: "COMMAND", words: true, help: "replaces the image's entrypoint" },
  user: { group: LAUNCH, value: "USER", parse: word, help: "the container's user, or user:group" },
  mount: {
    group: LAUNCH,
    value: "SRC:DST",
    parse: mount,
    repeats: true,
    anchor: anchorMount,
    help: "a folder, file or volume, as for docker run --volume",
  },
  readyLog: { group: TARGET, value: "TEXT", parse: pattern, help: "it is ready once it logs this text or /regex/" },
} as const satisfies OptionTable;

const dependencyTable = {
  image: { value: "IMAGE", parse: word, help: "its image, pulled if missing" },
  port: {
    value: "PORT",
    parse: integer(1, 65_535),
    help: "the port that it serves on (default: the one that it exposes)",
  },
  ...launchTable,
  command: { words: true, help: "replaces the image's command" },
  readyCommand: { value: "COMMAND", parse: word, help: "it is ready once this succeeds inside it" },
} as const satisfies OptionTable;

const knownFailureTable = {
  rule: { value: "RULE", parse: (text: string): string => word(text).toLowerCase(), help: "the id of the rule" },
  reason: { value: "TEXT", parse: (text: string): string => text.trim(), help: "why it is accepted for now" },
  expires: { value: "DATE", parse: date, help: "the last day on which it is accepted, as YYYY-MM-DD" },
} as const satisfies OptionTable;

function report(help: string): OptionSpec<string> & { value: string; parse: (text: string) => string } {
  return { group: REPORTS, value: "FILE", parse: word, anchor: anchorPath, scope: "run", presentation: true, help };
}

/** Each option, once. Its flag, key, schema, help and type all follow from this. */
export const optionTable = {
  image: { group: SOURCE, value: "IMAGE", parse: word, help: "an image, pulled if missing" },
  build: { group: SOURCE, value: "DIR", parse: word, anchor: anchorPath, help: "a folder to build an image from" },
  dockerfile: { group: SOURCE, value: "FILE", parse: word, anchor: anchorPath, help: "the Dockerfile for --build" },
  buildArg: {
    group: SOURCE,
    value: "K=V",
    parse: variable,
    repeats: true,
    pairs: "=",
    help: "an argument for --build",
  },
  buildStage: { group: SOURCE, value: "NAME", parse: word, help: "the stage for --build to stop at" },
  compose: { group: SOURCE, value: "FILE", parse: word, repeats: true, anchor: anchorPath, help: "a Compose file" },
  service: { group: SOURCE, value: "NAME", parse: word, help: "the service in it to test" },
  manifest: {
    group: SOURCE,
    value: "FILE",
    parse: word,
    anchor: anchorPath,
    help: "Kubernetes manifests, or - for standard input",
  },
  workload: { group: SOURCE, value: "NAME", parse: word, help: "the workload in them to test, or KIND/NAME" },
  container: { group: SOURCE, value: "NAME", parse: word, help: "the container in it to test" },
  cluster: {
    group: SOURCE,
    value: "CONTEXT",
    parse: word,
    help: "test the manifest on the cluster of this kubeconfig context",
  },
  runnerImage: {
    group: SOURCE,
    value: "IMAGE",
    parse: word,
    default: "gskit",
    help: "gskit's own image, where that cluster can pull it",
  },
  allowExternal: {
    group: SOURCE,
    help: "let a Compose file or a manifest reach outside hosts, external volumes and the host",
  },
  config: {
    group: SOURCE,
    value: "FILE",
    parse: word,
    scope: "flag",
    help: "a configuration file, or none (default: gskit.yaml, if it is here)",
  },
  target: {
    group: SOURCE,
    value: "NAME",
    parse: word,
    repeats: true,
    scope: "flag",
    presentation: true,
    help: "one of the file's targets (default: all)",
  },
  dependencies: { table: dependencyTable, scope: "file", help: "containers that the target needs, by host name" },

  ...launchTable,
  workdir: { group: LAUNCH, value: "DIR", parse: word, help: "the folder to start in" },
  init: { group: LAUNCH, help: "run an init as PID 1, like docker run --init" },
  network: { group: LAUNCH, value: "NAME", parse: word, help: "an existing network to join, or host" },
  platform: { group: LAUNCH, value: "OS/ARCH", parse: word, help: "the platform to pull or build for" },
  cpus: { group: LAUNCH, value: "N", parse: cores, help: "a limit on cores" },
  memory: { group: LAUNCH, value: "SIZE", parse: size, help: "a limit on memory, such as 512m" },
  setup: {
    group: LAUNCH,
    value: "STEP",
    parse: setUpStep,
    repeats: true,
    help: "a migration or a login; 'NAME = STEP' keeps its result as {{NAME}}",
  },

  port: { group: TARGET, value: "PORT", parse: port, help: "the port that it serves on, or none (default: found out)" },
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
  readyHealthcheck: { group: TARGET, help: "it is ready once its HEALTHCHECK passes" },
  header: {
    group: TARGET,
    value: "'K: V'",
    parse: header,
    repeats: true,
    pairs: ": ",
    help: "a header for hinted routes and --ready",
  },

  tls: { group: TARGET, help: "speak TLS, and accept any certificate (default: found out)" },
  ca: {
    group: TARGET,
    value: "FILE",
    parse: certificateFile,
    anchor: anchorPath,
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
  uses: { group: HINTS, value: "ROUTE", parse: route, help: "uses a dependency, such as the database" },
  grpc: {
    group: HINTS,
    value: "METHOD",
    parse: grpcMethod,
    repeats: true,
    help: "a slow or streaming package.Service/Method",
  },

  body: {
    group: CONTENT,
    value: "TEXT",
    parse: textOrFile,
    anchor: anchorAtFile,
    help: "the body for hinted POST and PUT routes, or @FILE",
  },
  grpcPayload: {
    group: CONTENT,
    value: "HEX",
    parse: hexOrFile,
    anchor: anchorAtFile,
    help: "a serialised message for --grpc, or @FILE (default: empty)",
  },
  wsProtocol: { group: CONTENT, value: "NAME", parse: token, repeats: true, help: "a WebSocket subprotocol" },
  wsMessage: {
    group: CONTENT,
    value: "TEXT",
    parse: (text: string): string => textOrFile(text).toString(),
    anchor: anchorAtFile,
    repeats: true,
    help: "a message to send first, such as a login, or @FILE",
  },

  jobStart: { group: WORK, value: "STEP", parse: action, help: "starts a job; {{id}} is a new number each time" },
  jobBegan: { group: WORK, value: "STEP", parse: step, help: "shows that the job has begun" },
  jobFinished: { group: WORK, value: "STEP", parse: step, help: "shows that it has finished" },
  cleanupLog: {
    group: WORK,
    value: "TEXT",
    parse: pattern,
    repeats: true,
    help: "text or a /regex/ that a whole cleanup logs, in order",
  },

  profile: {
    group: PLATFORM,
    value: "NAME",
    ...choice(...profileNames),
    default: "docker",
    help: profileNames.join(", "),
  },
  grace: {
    group: PLATFORM,
    value: "TIME",
    parse: duration,
    help: "the time from the stop signal to SIGKILL (default: the profile's)",
  },
  routingLag: {
    group: PLATFORM,
    value: "TIME",
    parse: durationOrZero,
    help: "how long a balancer takes to stop routing to it (default: the profile's)",
  },
  signal: {
    group: PLATFORM,
    value: "NAME",
    parse: (text: string): string => signalName(word(text)),
    help: "the stop signal (default: the image's or the profile's)",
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
    ...choice("kills", "ignored"),
    help: "what a second signal does: kills (the default, except on Heroku) or ignored",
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
  jobs: {
    group: RUN,
    value: "N",
    parse: integer(1, 64),
    help: "starts side by side; 1 if it cannot run twice at once (default: by CPU and memory)",
  },
  reach: {
    group: RUN,
    value: "MODE",
    ...choice("auto", "direct", "published"),
    default: "auto",
    help: "how to reach a container: auto, direct or published",
  },
  shard: {
    group: RUN,
    value: "I/N",
    parse: shard,
    scope: "flag",
    presentation: true,
    help: "test only the Ith of N parts of the file's targets",
  },
  rules: {
    group: RUN,
    value: "RULE=LEVEL",
    parse: (text: string): [string, Level][] => text.split(",").map(level),
    repeats: true,
    pairs: "=",
    help: "set a rule or a subject to off, warn or error",
  },
  knownFailures: {
    table: knownFailureTable,
    isList: true,
    scope: "file",
    help: "rules that fail today, and do not fail the gate",
  },

  seed: {
    group: CHAOS,
    value: "N",
    parse: integer(0, 2 ** 31 - 1),
    presentation: true,
    scope: "run",
    help: "fixes the plans (default: a new one)",
  },
  runs: {
    group: CHAOS,
    value: "N",
    parse: integer(1, 100_000),
    presentation: true,
    help: "how many stops (default: 50, or 10 for a replay)",
  },
  duration: {
    group: CHAOS,
    value: "TIME",
    parse: duration,
    presentation: true,
    help: "begin no more stops after this long",
  },
  load: {
    group: HINTS,
    value: "ROUTE",
    parse: route,
    help: "is quick, for the traffic of chaos and of a rollout (default: --uses, or /)",
  },
  connections: {
    group: CHAOS,
    value: "N",
    parse: integer(1, 10_000),
    default: "32",
    help: "the most clients in one stop",
  },
  rate: {
    group: CHAOS,
    value: "N",
    parse: integer(1, 100_000),
    default: "300",
    help: "the most quick requests a second in one stop",
  },
  duringStartup: { group: CHAOS, help: "also signal it before it is ready" },
  save: {
    group: CHAOS,
    value: "FILE",
    parse: word,
    anchor: anchorPath,
    presentation: true,
    help: "where a failing plan goes (default: gskit-replay-SEED.json)",
  },
  replay: {
    group: CHAOS,
    value: "FILE",
    parse: word,
    scope: "flag",
    presentation: true,
    help: "play a saved plan again",
  },

  json: report("the result as JSON"),
  junit: report("JUnit XML, for Jenkins or GitLab"),
  html: report("one page with a timeline of every start"),
  markdown: report("a summary for a pull request"),
} as const satisfies OptionTable;

export type OptionKey = keyof typeof optionTable;

export type Options = ParsedOptions<typeof optionTable>;

export const optionEntries = Object.entries(optionTable) as [OptionKey, OptionSpec][];
