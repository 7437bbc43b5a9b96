import type { AfterSignal, Scenario, Stage } from "../model/scenario.ts";
import type { Settings } from "../model/settings.ts";
import { within } from "../model/waiting.ts";
import { type Held, tryHold } from "../traffic/hold.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { OCCUPANTS } from "../traffic/occupancy.ts";
import { hinted } from "../traffic/request.ts";
import { releaseInTurn, TURNS, takeTurn } from "../traffic/turns.ts";
import { ask, habitsOf, SLOW_ENOUGH_MS } from "../traffic/usual.ts";

const MIB = 1024 * 1024;

/** Socket buffers take this much off the server's hands. Anything smaller is sent before the signal. */
export function bufferedBytes({ forwarded }: Settings): number {
  return (forwarded ? 16 : 8) * MIB;
}

async function holdDownload(stage: Stage): Promise<Held | undefined> {
  const { settings } = stage;
  if (!settings.hints.download) return undefined;
  await habitsOf(stage);
  const request = hinted(settings, "usual-download", settings.hints.download);
  const usual = await ask(stage, request, settings.graceMs / 2);
  const isLarge = usual.bytes >= bufferedBytes(settings);
  // A small body that the server itself sends slowly is in flight without any pause.
  const trickles = performance.now() - usual.beganAt >= SLOW_ENOUGH_MS;
  if (usual.outcome !== "complete" || (usual.status ?? 0) >= 300 || !(isLarge || trickles)) return undefined;
  const held = await tryHold(stage, { ...request, purpose: "download", hold: isLarge ? "paused-reader" : "slow" });
  if (held && isLarge) await within(settings.graceMs / 2, held.call.answered);
  return held;
}

function downloading(id: string, resume: (stage: Stage, held: Held) => AfterSignal): Scenario {
  return {
    id,
    opens: ["download"],
    async prepare(stage) {
      const held = await holdDownload(stage);
      return held && resume(stage, held);
    },
  };
}

function resumeLast(stage: Stage, held: Held): AfterSignal {
  return releaseInTurn(stage, TURNS.download, [held]);
}

/** A reader pauses in the middle of a large body, and is the last work to finish. */
export const pausedDownload: Scenario = { ...downloading("download", resumeLast), shares: OCCUPANTS };

function pausedTries(...attempts: number[]): Scenario[] {
  return attempts.map((attempt) => downloading(`download-${attempt}`, resumeLast));
}

/** A forwarder spoils about one try in four, so it takes two more rounds to rule out bad luck. */
export const pausedAgain: readonly [readonly Scenario[], readonly Scenario[]] = [
  pausedTries(2, 3, 4),
  pausedTries(5, 6, 7),
];

/** The reader goes on as soon as the listener closes. It races the exit, and may win, so there are several. */
export const eagerDownloads: readonly Scenario[] = [1, 2, 3].map((attempt) =>
  downloading(`eager-download-${attempt}`, (stage, held) =>
    takeTurn(stage, TURNS.download, async () => (await listenerWatch(stage)).notServing.then(held.release)),
  ),
);
