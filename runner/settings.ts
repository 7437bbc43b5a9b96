import { randomBytes } from "node:crypto";
import { UsageError } from "../suites/model/errors.ts";
import { type Profile, profiles } from "../suites/model/profiles.ts";
import type { Settings } from "../suites/model/settings.ts";
import { needsTarget, type Step, TARGET } from "../suites/model/step.ts";
import type { Surroundings } from "../suites/model/surroundings.ts";
import type { Deployment, Driver } from "../suites/model/target.ts";
import { formatDuration, listOf } from "../suites/model/words.ts";
import { HTTP_KEYS, isGiven } from "./options/contradictions.ts";
import type { Selection } from "./options/selection.ts";
import { flagOf } from "./options/spec.ts";
import type { Options } from "./options/table.ts";

function stepsOf(options: Options): [string, Step][] {
  const ofJob = (["jobStart", "jobBegan", "jobFinished"] as const).flatMap((key): [string, Step][] =>
    options[key] ? [[key, options[key]]] : [],
  );
  return [...options.setup.map(({ step }): [string, Step] => ["setup", step]), ...ofJob];
}

/** A worker often shares its image with a web server, so EXPOSE says nothing. With a job, only the user's word does. */
export function mayHavePort(options: Options, deployment?: Deployment): boolean {
  if (options.port !== undefined) return options.port !== "none";
  const isAsked = stepsOf(options).some(([, step]) => step.kind === "request" && needsTarget(step));
  return (
    !options.jobStart ||
    isAsked ||
    Boolean(deployment?.publishesPorts) ||
    HTTP_KEYS.some((key) => isGiven(options[key]))
  );
}

/** Only under Docker does a Compose file have a say in the stop. */
export function graceOf({ grace, profile, shutdownTimeout = 0 }: Options, deployment?: Deployment): number {
  const { graceMs: usualMs, longestGraceMs = Infinity, title }: Profile = profiles[profile];
  const deployedMs = profile === deployment?.profile ? deployment.graceMs : undefined;
  // A manifest has had the flag applied to it.
  const graceMs = (deployment?.pod ? deployedMs : (grace ?? deployedMs)) ?? usualMs;
  if (graceMs > longestGraceMs)
    throw new UsageError(
      `--grace is ${formatDuration(graceMs)}, but ${title} allows at most ${formatDuration(longestGraceMs)}.`,
    );
  if (graceMs === 0)
    throw new UsageError(
      "The service's stop_grace_period is under a second, so it is killed at once. Set --grace to test it anyway.",
    );
  if (shutdownTimeout > graceMs) {
    throw new UsageError(
      `--shutdown-timeout ${formatDuration(shutdownTimeout)} is longer than the ${formatDuration(graceMs)} grace period, so SIGKILL would come first. Set --grace to what your platform allows.`,
    );
  }
  return graceMs;
}

function signalOf({ signal, profile }: Options, driver: Driver): Pick<Settings, "stopSignal" | "stopSignalNumber"> {
  const { honoursImage, signal: usual } = profiles[profile];
  const deployed = profile === driver.deployment?.profile ? driver.deployment.stopSignal : undefined;
  const stopSignal = signal ?? deployed ?? (honoursImage ? driver.stopSignal : undefined) ?? usual;
  const stopSignalNumber = driver.signalNumber(stopSignal);
  if (stopSignalNumber === undefined)
    throw new UsageError(
      `${signal ? "--signal" : deployed ? "The service's stop_signal" : "The image's STOPSIGNAL"} ${stopSignal} is not a signal. Try --signal SIGTERM.`,
    );
  if (signal === "SIGKILL" || stopSignal === "SIGSTOP")
    throw new UsageError(`--signal ${stopSignal} cannot be handled by any server.`);
  return { stopSignal, stopSignalNumber };
}

function refuseUnknownPlaces(options: Options, dependencies: readonly string[]): void {
  for (const [key, step] of stepsOf(options)) {
    if ("where" in step && !needsTarget(step) && !dependencies.includes(step.where))
      throw new UsageError(
        `${flagOf(key)} names "${step.where}", which is not running. It can name ${listOf([TARGET, ...dependencies], "or")}.`,
      );
  }
  if (options.uses && dependencies.length === 0)
    throw new UsageError("--uses needs a dependency to pause, and the service has none in depends_on.");
}

export function settingsFor(
  options: Options,
  selection: Selection,
  driver: Driver,
  surroundings: Surroundings,
): Settings {
  const profile = profiles[options.profile];
  const dependencies = surroundings.dependencies.map(({ name }) => name);
  refuseUnknownPlaces(options, dependencies);
  const { slow, hang, upload, download, ws, sse, mcp, uses, grpc, body, grpcPayload, jobStart, jobBegan, jobFinished } =
    options;
  // Kubernetes has a lag too, but takes a pod out of service whatever its readiness says.
  const describesBalancer = Boolean(options.ready && options.routingLag) && profile.routingLagMs === 0;
  return {
    ...signalOf(options, driver),
    graceMs: graceOf(options, driver.deployment),
    receivers: profile.receivers,
    routingLagMs: options.routingLag ?? profile.routingLagMs,
    rollsOut: driver.startRollout !== undefined,
    pod: driver.deployment?.pod,
    balancerPolls: describesBalancer || selection.named.has("readiness/withdrawn") || selection.named.has("readiness"),
    hasPort: mayHavePort(options, driver.deployment),
    dependencies,
    job: jobStart && jobBegan && jobFinished && { start: jobStart, began: jobBegan, finished: jobFinished },
    cleanupLogs: options.cleanupLog,
    shutdownTimeoutMs: options.shutdownTimeout,
    secondSignal: options.secondSignal ?? profile.secondSignal,
    hints: {
      slow,
      hang,
      upload,
      download,
      ws,
      sse,
      mcp,
      uses,
      load: options.load,
      grpc,
      body,
      grpcPayload,
      wsProtocols: options.wsProtocol,
      wsMessages: options.wsMessage,
    },
    requiresTls: options.tls || options.ca !== undefined,
    ca: options.ca,
    forwarded: driver.info.reach === "published",
    readyPath: options.ready ?? driver.deployment?.readyPath,
    headers: Object.fromEntries(options.header),
    unusedPath: `/gskit-${randomBytes(6).toString("hex")}`,
  };
}
