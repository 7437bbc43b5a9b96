import { inert } from "../../reports/look.ts";
import type { Progress } from "../../suites/model/result.ts";
import { formatDuration } from "../../suites/model/words.ts";
import { lookOf } from "./terminal.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** Only a write shows that a pipe has closed, so a quiet run writes this often. */
const HEARTBEAT_MS = 6000;

export interface ProgressDisplay {
  show(progress: Progress): void;
  /** Makes room for other output. */
  clear(): void;
  close(): void;
}

function plainLines(stream: NodeJS.WriteStream): ProgressDisplay {
  const last = new Map<string, string>();
  const beganAt = performance.now();
  const say = (text: string): void => {
    stream.write(`gskit: ${inert(text)}\n`);
    heartbeat.refresh();
  };
  const heartbeat = setInterval(
    () => say(`still running, after ${formatDuration(performance.now() - beganAt)}`),
    HEARTBEAT_MS,
  );
  return {
    show({ key, text }): void {
      if (last.get(key) !== text) say(text);
      last.set(key, text);
    },
    clear(): void {},
    close: () => clearInterval(heartbeat),
  };
}

async function liveLines(stream: NodeJS.WriteStream): Promise<ProgressDisplay> {
  const { createLogUpdate } = await import("log-update");
  // Hiding the cursor would install signal handlers beside gskit's own.
  const update = createLogUpdate(stream, { showCursor: true });
  const lines = new Map<string, { progress: Progress; since: number }>();
  const draw = (): void => {
    const spinner = SPINNER[Math.floor(performance.now() / FRAME_MS) % SPINNER.length];
    const rendered = [...lines.values()].map(({ progress: { type, text, detail }, since }) =>
      type === "finished"
        ? `· ${inert(text)}`
        : `${spinner} ${inert(text)} (${detail ?? formatDuration(performance.now() - since)})`,
    );
    if (rendered.length > 0) update(rendered.join("\n"));
  };
  const drawing = setInterval(draw, FRAME_MS);
  return {
    show: (progress) => void lines.set(progress.key, { progress, since: performance.now() }),
    clear(): void {
      lines.clear();
      update.clear();
    },
    close(): void {
      clearInterval(drawing);
      update.clear();
    },
  };
}

export async function openProgress(stream: NodeJS.WriteStream): Promise<ProgressDisplay> {
  return lookOf(stream).width === Infinity ? plainLines(stream) : liveLines(stream);
}
