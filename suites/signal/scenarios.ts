import { isWeak } from "../model/events.ts";
import { alone, type Scenario, type Stage, withinGrace } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { holdForEver, holdRoute } from "../traffic/hold.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { glance, habitsOf } from "../traffic/usual.ts";

import { blame, kindOf } from "./process-tree.ts";

export const SECOND_SIGNAL_LIMIT_MS = 1000;
/** Some programs take two signals in quick succession for one. */
const SIGNAL_GAP_MS = 500;
/** The limit, and time for the platform to report an exit. */
const WATCH_MS = SECOND_SIGNAL_LIMIT_MS + 700;

/** Freezes generations of processes, youngest first, until the server stops answering. */
async function freezeServer(stage: Stage): Promise<boolean> {
  const { probe, latencyMs } = await habitsOf(stage);
  const tree = await stage.target.processes();
  stage.record({ type: "processes", processes: tree });
  for (let depth = Math.max(0, ...tree.map((process) => process.depth)); depth > 0; depth--) {
    const generation = tree.filter((process) => process.depth === depth);
    if (!(await stage.target.signalInside(generation, "SIGSTOP"))) return false;
    const call = glance(stage, { ...probe, purpose: "witness" });
    await within(500 + 3 * latencyMs, call.answered);
    // The request stays open: a proxy in front of the frozen process waits for it, and a wrapper does not.
    if (call.isOpen && call.status === undefined) {
      stage.record({ type: "frozen", depth });
      return true;
    }
  }
  return false;
}

/** With no port to tell which process does the work, only a known wrapper is put to the test. */
async function freezeWorker(stage: Stage): Promise<boolean> {
  const tree = await stage.target.processes();
  stage.record({ type: "processes", processes: tree });
  const { wrapper, server } = blame(tree) ?? {};
  if (!wrapper || !server || kindOf(server) !== "program" || !(await stage.target.signalInside([server], "SIGSTOP")))
    return false;
  stage.record({ type: "frozen", depth: server.depth });
  return true;
}

/** A frozen server cannot exit, so a parent that exits all the same has left first. */
export const frozenServer: Scenario = {
  id: "frozen-server",
  endsEarly: true,
  async prepare(stage) {
    if (!(await (stage.settings.hasPort ? freezeServer : freezeWorker)(stage))) return undefined;
    return async () => void (await within(2500, stage.over));
  },
};

interface Repeat {
  readonly id: string;
  /** The stop signal again, unless given. */
  readonly signal?: string;
  /** Whether to sit out a lame-duck delay, so that the signal arrives in the drain proper. */
  readonly awaitsRefusal: boolean;
}

function repeatSignal({ id, signal, awaitsRefusal }: Repeat): Scenario {
  return {
    id,
    endsEarly: true,
    async prepare(stage) {
      const { settings } = stage;
      const watch = await listenerWatch(stage);
      const held = await holdForEver(stage);
      if (held.every(({ request }) => isWeak(request.hold))) await holdRoute(stage, "work", "slow");
      return async () => {
        const gap = within(SIGNAL_GAP_MS, stage.over);
        if (awaitsRefusal) {
          watch.start();
          await withinGrace(stage, 0.5, watch.notServing);
        }
        await Promise.all([gap, within(100, stage.over)]);
        if (stage.isOver()) return;
        await stage.signal(signal ?? settings.stopSignal);
        await within(WATCH_MS, stage.over);
      };
    },
  };
}

export const secondSignal: Scenario = {
  ...repeatSignal({ id: "second-signal", awaitsRefusal: true }),
  shares: "second-signal",
};

/** For a server whose drain ends before it ever refuses a connection. */
export const earlySecondSignal: Scenario = repeatSignal({
  id: "early-second-signal",

  awaitsRefusal: false,
});

export function interrupt(awaitsRefusal: boolean): Scenario {
  return repeatSignal({ id: "interrupt", signal: "SIGINT", awaitsRefusal });
}

/** The same again, with the machine to itself. */
export function undisturbed(scenario: Scenario): Scenario {
  return { ...alone(scenario), id: `${scenario.id}@again`, exclusive: true };
}
