import { RunError } from "../model/errors.ts";
import type { Wire } from "../model/scenario.ts";
import { fill, matcher, type Step, TARGET, type Values } from "../model/step.ts";
import type { Dependency, Output, Surroundings } from "../model/surroundings.ts";
import type { Target } from "../model/target.ts";
import { within } from "../model/waiting.ts";
import { shorten } from "../model/words.ts";
import { hinted, unhinted, withHeaders } from "./request.ts";
import { send } from "./send.ts";

const ANSWER_LIMIT_MS = 30_000;
const LONGEST_BODY = 1024 * 1024;

/** Where steps are taken. Before the first start there is no target yet. */
export type Place = Omit<Wire, "endpoint"> & {
  readonly surroundings: Surroundings;
  readonly endpoint?: Wire["endpoint"];
  readonly target?: Target;
};

export interface StepResult {
  /** A command exited with 0, or a request got a status below 400. */
  readonly succeeded: boolean;
  readonly output: string;
  /** How it went, to follow "it". */
  readonly account: string;
  readonly cookies?: readonly string[];
}

function dependencyNamed({ dependencies }: Surroundings, name: string): Dependency {
  const found = dependencies.find((dependency) => dependency.name === name);
  if (!found) throw new RunError(`No dependency named ${name} is running.`);
  return found;
}

export function accountOf({ status, stdout, stderr }: Output): string {
  const lastWords = (stderr.trim() || stdout.trim()).split("\n").slice(-3).join(" | ");
  return `exited with ${status}${lastWords && `: ${lastWords}`}`;
}

function resultOf(output: Output): StepResult {
  return { succeeded: output.status === 0, output: output.stdout.trim(), account: accountOf(output) };
}

function contentTypeOf(body: string): string {
  if (/^\s*[[{]/.test(body)) return "application/json";
  return /^[\w.[\]-]+=\S*$/.test(body) ? "application/x-www-form-urlencoded" : "text/plain";
}

async function request(place: Place, step: Extract<Step, { kind: "request" }>, values: Values): Promise<StepResult> {
  const { settings, surroundings } = place;
  const address = step.where === TARGET ? undefined : dependencyNamed(surroundings, step.where).reach(step.port ?? 80);
  const endpoint =
    step.where === TARGET ? place.endpoint : address && { ...address, protocol: "http/1.1" as const, tls: false };
  if (!endpoint)
    throw new RunError(`Port ${step.port} of ${step.where} cannot be reached from here. Use \`exec\` in it.`);

  const route = { method: step.method, path: fill(step.path, values, encodeURIComponent) };
  const base = (address ? unhinted : hinted)({ ...settings, hints: {} }, "step", route);
  const body = step.body && fill(step.body, values);
  const wire = { endpoint, settings, record: (): void => {}, enlist: place.enlist.bind(place) };
  const { call } = send(
    wire,
    body ? { ...withHeaders(base, { "content-type": contentTypeOf(body) }), body: Buffer.from(body) } : base,
  );
  const chunks: Buffer[] = [];
  call.onBody = (chunk) => void (call.bytes <= LONGEST_BODY && chunks.push(chunk));
  await within(ANSWER_LIMIT_MS, call.ended);
  call.close("abandoned");
  return {
    succeeded: call.outcome === "complete" && (call.status ?? 0) < 400,
    output: Buffer.concat(chunks).toString().trim(),
    account: call.status === undefined ? "got no answer" : `got ${call.status}`,
    cookies: (call.headers["set-cookie"] ?? []).map((cookie) => cookie.replace(/;.*/s, "")),
  };
}

/** Runs a command or sends a request, once. */
export async function takeStep(place: Place, step: Step, values: Values): Promise<StepResult> {
  if (step.kind === "log") throw new Error("A log line is looked for, not taken.");
  if (step.kind === "request") return request(place, step, values);
  const { surroundings, target } = place;
  const command = fill(step.command, values);
  if (step.kind !== "exec") return resultOf(await surroundings[step.kind === "run" ? "runHere" : "runTask"](command));
  return resultOf(await ((step.where === TARGET && target) || dependencyNamed(surroundings, step.where)).run(command));
}

/** Takes a step, which succeeds only if it also gives what was expected. */
export async function checkStep(place: Place, step: Step, values: Values): Promise<StepResult> {
  const result = await takeStep(place, step, values);
  const expected = step.expected && fill(step.expected, values);
  if (!result.succeeded || !expected || matcher(expected)(result.output)) return result;
  return { ...result, succeeded: false, account: `gave "${shorten(result.output, 2000)}", not ${expected}` };
}
