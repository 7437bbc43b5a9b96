import { UsageError } from "../../suites/model/errors.ts";
import { needsTarget, placeholdersIn, TARGET } from "../../suites/model/step.ts";
import { flagOf } from "./spec.ts";
import type { OptionKey, Options } from "./table.ts";
import { OptionError } from "./texts.ts";
import { suggest } from "./values.ts";

// A message that starts with a flag is given the line of its key, when that came from a file.

const ROUTES = ["slow", "hang", "upload", "download", "ws", "sse", "mcp", "uses", "load"] as const;
export const HTTP_KEYS: readonly OptionKey[] = [...ROUTES, "grpc", "ready", "tls", "ca"];
const JOB_KEYS = ["jobStart", "jobBegan", "jobFinished"] as const;

export function isGiven(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}

export function isLocal({ image, build, compose, manifest }: Options): boolean {
  return !image && !build && !manifest && compose.length === 0;
}

function refuseAny(options: Options, keys: readonly OptionKey[], problem: string): void {
  const key = keys.find((each) => isGiven(options[each]));
  if (key) throw new OptionError([key], problem);
}

function refuseMixedSources(options: Options): void {
  const { image, build, compose, command, reach, dependencies } = options;
  if (isLocal(options)) {
    if (!command?.length)
      throw new UsageError("Name a target: gskit test --image myapp, or gskit test --port 3000 -- node server.js");
    refuseAny(
      options,
      ["init", "entrypoint", "user", "mount", "network", "platform", "cpus", "memory", "readyHealthcheck"],
      "applies only to a container.",
    );
    if (reach !== "auto") throw new OptionError(["reach"], "applies only to a container.");
  }
  if (build && (image || compose.length > 0))
    throw new OptionError(["build"], `cannot go with ${image ? "--image" : "--compose"}.`);
  if (!build) refuseAny(options, ["dockerfile", "buildArg", "buildStage"], "needs --build DIR.");
  if (compose.length === 0) refuseAny(options, ["service"], "needs --compose FILE.");
  else
    refuseAny(
      options,
      ["dependencies", "network", "platform"],
      "cannot go with --compose. Put it in the Compose file, or in a second one.",
    );
  for (const { name, image } of dependencies) {
    if (!/^[a-z0-9][\w-]*$/i.test(name) || name === TARGET)
      throw new OptionError(["dependencies", name], "needs a name that can be a host's, other than `target`.");
    if (!image) throw new OptionError(["dependencies", name], "needs an image.");
  }
}

function refuseBesideManifest(options: Options): void {
  const { manifest, cluster, profile, setup, jobStart, jobBegan, jobFinished } = options;
  if (!manifest) {
    refuseAny(options, ["workload", "container", "cluster"], "needs --manifest FILE.");
    return;
  }
  if (profile !== "kubernetes")
    throw new OptionError(["profile"], "cannot go with --manifest, which means kubernetes.");
  refuseAny(options, ["build", "compose", "network"], "cannot go with --manifest.");
  if (!cluster) return;
  const local = [
    "dependencies",
    "signal",
    "init",
    "entrypoint",
    "user",
    "workdir",
    "mount",
    "platform",
    "cpus",
    "memory",
    "readyHealthcheck",
  ] as const;
  refuseAny(options, local, "cannot go with --cluster, where the manifest says how the pod runs.");
  if ([...setup.map(({ step }) => step), jobStart, jobBegan, jobFinished].some((step) => step && "command" in step))
    throw new OptionError(["cluster"], "takes only steps that are requests or log lines.");
}

function refuseMismatchedHints(options: Options): void {
  const { ws, upload, slow, hang, download, sse, uses } = options;
  if (ws && ws.method !== "GET")
    throw new OptionError(["ws"], `takes a path: a WebSocket opens with GET, not ${ws.method}.`);
  if (upload && ["GET", "HEAD"].includes(upload.method))
    throw new OptionError(["upload"], "needs a method that takes a body.");
  if (!ws) refuseAny(options, ["wsProtocol", "wsMessage"], "needs --ws PATH.");
  if ([slow, hang, upload, download, sse, uses, options.load].every((route) => !route || route.method === "GET"))
    refuseAny(options, ["body"], "needs a hinted route that takes one, such as --slow 'POST /report'.");
  if (options.grpc.length === 0 && !slow && !hang && !uses) refuseAny(options, ["grpcPayload"], "needs --grpc METHOD.");
  if (options.compose.length + options.dependencies.length === 0)
    refuseAny(options, ["uses"], "needs dependencies to pause: those of --compose, or some listed in gskit.yaml.");
  if (options.port === "none") refuseAny(options, HTTP_KEYS, "cannot go with --port none.");
}

function refuseBadSteps(options: Options): void {
  const missing = JOB_KEYS.find((key) => !options[key]);
  if (missing) refuseAny(options, JOB_KEYS, `needs ${flagOf(missing)} too.`);
  const { jobFinished, setup } = options;
  if (jobFinished?.kind === "exec" && needsTarget(jobFinished))
    throw new OptionError(
      ["jobFinished"],
      "cannot run in the target, which has exited by then. Use a log line, `run`, or `exec` in a dependency.",
    );
  const steps = [
    ...JOB_KEYS.map((key) => [key, options[key]] as const),
    ...setup.map(({ step }) => ["setup", step] as const),
  ];
  const [asking] = steps.find(([, step]) => step?.kind === "request" && needsTarget(step)) ?? [];
  if (asking && options.port === "none")
    throw new OptionError([asking], "sends the target a request, so it cannot go with --port none.");

  const known = setup.flatMap(({ name }) => name ?? []);
  const texts = [
    ...ROUTES.map((key) => [key, options[key]?.path] as const),
    ...options.header.map(([, value]) => ["header", value] as const),
  ];
  for (const [key, text = ""] of texts) {
    const unknown = placeholdersIn(text).find((name) => !known.includes(name));
    if (unknown)
      throw new OptionError([key], `uses {{${unknown}}}, which no --setup step gives.${suggest(unknown, known)}`);
  }
}

export function refuseContradictions(options: Options): void {
  for (const { name, rule, reason } of options.knownFailures)
    if (!rule || !reason) throw new OptionError(["knownFailures", name], `needs a ${rule ? "reason" : "rule"}.`);
  refuseBesideManifest(options);
  refuseMixedSources(options);
  refuseMismatchedHints(options);
  refuseBadSteps(options);
}
