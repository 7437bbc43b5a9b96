import type { Container } from "dockerode";
import type { Recorder } from "../../../suites/model/events.ts";
import { logSink } from "../log-sink.ts";
import type { Engine } from "./engine.ts";

/** Attach before the start, so that no early line is missed whatever the log driver. `ended` resolves when the logs end. */
export async function followLogs(
  { ask }: Engine,
  container: Container,
  record: Recorder,
): Promise<{ ended: Promise<void> }> {
  const stream = (await ask(
    "attach to a container",
    container.attach({ stream: true, stdout: true, stderr: true }),
  )) as NodeJS.ReadableStream;
  const [stdout, stderr] = [logSink("stdout", record), logSink("stderr", record)];
  container.modem.demuxStream(stream, stdout, stderr);
  const closed = new Promise((resolve) => stream.on("close", resolve).on("error", resolve));
  return { ended: closed.then(() => new Promise((resolve) => stdout.end(() => stderr.end(resolve)))) };
}
