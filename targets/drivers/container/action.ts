import { once } from "node:events";
import { get as getPlain } from "node:http";
import { get as getSecure } from "node:https";
import type { Container, ExecCreateOptions } from "dockerode";
import { messageOf } from "../../../suites/model/errors.ts";
import type { Output } from "../../../suites/model/surroundings.ts";
import type { Address } from "../../../suites/model/target.ts";
import { within } from "../../../suites/model/waiting.ts";
import { execute } from "./exec.ts";

export interface HttpAction {
  readonly port: number;
  readonly path: string;
  readonly isSecure: boolean;
  readonly headers: Readonly<Record<string, string>>;
}

/** What a hook or a health check does. */
export type Action =
  { readonly exec: ExecCreateOptions } | { readonly http: HttpAction } | { readonly sleepMs: number };

export interface Subject {
  readonly container: Container;
  readonly exited: Promise<unknown>;
  reach(port: number): Pick<Address, "host" | "port"> | undefined;
}

function describeAction(action: Action): string {
  return "exec" in action
    ? `\`${action.exec.Cmd?.join(" ")}\``
    : "http" in action
      ? `GET ${action.http.path}`
      : "its sleep";
}

async function get(
  { port, path, isSecure, headers }: HttpAction,
  { reach }: Subject,
  limitMs: number,
): Promise<Output | undefined> {
  const address = reach(port);
  if (!address) return { status: 1, stdout: "", stderr: `port ${port} cannot be reached` };
  const request = (isSecure ? getSecure : getPlain)({
    ...address,
    path,
    headers,
    agent: false,
    rejectUnauthorized: false,
  });
  const answered = once(request, "response").then(
    ([{ statusCode }]): Output => ({
      status: statusCode < 400 ? 0 : 1,
      stdout: `it answered ${statusCode}`,
      stderr: "",
    }),
    (error): Output => ({ status: 1, stdout: "", stderr: messageOf(error) }),
  );
  return within(limitMs, answered).finally(() => request.on("error", () => {}).destroy());
}

/** Undefined if it takes longer than `limitMs`. */
export async function perform(action: Action, subject: Subject, limitMs: number): Promise<Output | undefined> {
  if ("exec" in action) return execute(subject.container, action.exec, limitMs);
  if ("http" in action) return get(action.http, subject, limitMs);
  await within(Math.min(action.sleepMs, limitMs), subject.exited);
  return action.sleepMs > limitMs ? undefined : { status: 0, stdout: "", stderr: "" };
}

/** Resolves with what went wrong, if anything did. */
export async function performAll(
  actions: readonly Action[],
  subject: Subject,
  limitMs: number,
): Promise<string | undefined> {
  for (const action of actions) {
    const output = await perform(action, subject, limitMs);
    const words = output && (output.stderr || output.stdout).trim().split("\n").at(-1);
    if (output?.status !== 0)
      return `${describeAction(action)} ${output ? `failed${words ? ` (${words})` : ""}` : "did not finish in time"}`;
  }
  return undefined;
}
