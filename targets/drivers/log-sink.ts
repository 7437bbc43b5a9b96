import { Writable } from "node:stream";
import type { Recorder } from "../../suites/model/events.ts";

/** Bounds the memory that a line with no end can take. */
const LONGEST_LINE = 16 * 1024;

/** Records what is written to it, line by line. */
export function logSink(stream: "stdout" | "stderr", record: Recorder): Writable {
  const decoder = new TextDecoder();
  let partial = "";
  const emit = (line: string): void => {
    if (line.trim()) record({ type: "log", stream, text: line.slice(0, LONGEST_LINE).trimEnd() });
  };
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      const lines = (partial + decoder.decode(chunk, { stream: true })).split("\n");
      partial = (lines.pop() ?? "").slice(0, LONGEST_LINE);
      lines.forEach(emit);
      done();
    },
    final(done): void {
      emit(partial);
      done();
    },
  });
}
