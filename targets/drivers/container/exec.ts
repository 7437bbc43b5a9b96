import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Container, ExecCreateOptions } from "dockerode";
import { split } from "shlex";
import { RunError } from "../../../suites/model/errors.ts";
import type { Output } from "../../../suites/model/surroundings.ts";
import { within } from "../../../suites/model/waiting.ts";
import { formatDuration } from "../../../suites/model/words.ts";
import { Tail } from "../program.ts";
import { engineMessage } from "./calls.ts";

/** The shell's own status for a command that could not be run. */
const NOT_RUN = 126;

async function execToEnd(container: Container, options: ExecCreateOptions): Promise<Output> {
  const exec = await container.exec({ ...options, AttachStdout: true, AttachStderr: true });
  const stream: Readable = await exec.start({});
  const [stdout, stderr] = [new Tail(), new Tail()];
  container.modem.demuxStream(stream, stdout, stderr);
  await once(stream, "close");
  let state = await exec.inspect();
  // The output can end a moment before the engine has the status.
  while (state.Running) state = await sleep(20).then(() => exec.inspect());
  return { status: state.ExitCode ?? NOT_RUN, stdout: stdout.text, stderr: stderr.text };
}

/** Runs a program in a container. Undefined if it takes longer than `limitMs`. */
export function execute(
  container: Container,
  options: ExecCreateOptions,
  limitMs: number,
): Promise<Output | undefined> {
  return within(
    limitMs,
    execToEnd(container, options).catch((error) => ({ status: NOT_RUN, stdout: "", stderr: engineMessage(error) })),
  );
}

/** Runs a command line through the image's shell, or word by word in an image that has none. */
export async function runCommand(container: Container, command: string, limitMs: number): Promise<Output> {
  let output = await execute(container, { Cmd: ["/bin/sh", "-c", command] }, limitMs);
  if (output?.status && /exec.*\/bin\/sh.*no such file/is.test(output.stdout + output.stderr))
    output = await execute(container, { Cmd: split(command) }, limitMs);
  if (!output) throw new RunError(`\`${command}\` did not finish in ${formatDuration(limitMs)} (--ready-timeout).`);
  return output;
}

/** The program that a HEALTHCHECK runs, if there is one. */
export function healthCommand([kind, ...words]: readonly string[] = []): string[] | undefined {
  if (kind === "CMD-SHELL") return ["/bin/sh", "-c", ...words];
  return kind === "CMD" ? words : undefined;
}
