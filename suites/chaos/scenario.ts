import { monitorEventLoopDelay } from "node:perf_hooks";
import type { Plan } from "../model/chaos.ts";
import type { Scenario, Stage } from "../model/scenario.ts";
import { ListenerWatch } from "../traffic/listener-watch.ts";
import { Book } from "./book.ts";
import { clients, faults } from "./catalogue.ts";
import { Random } from "./random.ts";
import { amountOf, type Scene } from "./scene.ts";
import type { Survey } from "./survey.ts";

/** Traffic that a server goes on serving must end in time for it to show that it can stop at all. */
const TRAFFIC_SHARE_OF_GRACE = 0.6;

/** What a run leaves besides its timeline. */
export interface Trace {
  book?: Book;
  /** The `performance.now()` of the signal. */
  signalAt: number;
  /** The longest that gskit itself stood still. */
  lagMs: number;
}

function pauseOn(stage: Stage): Scene["pause"] {
  return (ms) =>
    new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        forget();
        resolve();
      };
      const timer = setTimeout(end, ms);
      const forget = stage.whenOver(end);
    });
}

function startClients(scene: Scene): Promise<unknown> {
  const { plan } = scene;
  const seeds = new Random(plan.seed);
  const runs = plan.clients.flatMap((planned) =>
    Array.from({ length: planned.count }, async () => {
      const random = new Random(seeds.seed());
      // Spread out, so that they neither overflow the listen queue nor move in step.
      await scene.pause(random.between(0, Math.floor(plan.afterMs / 2)));
      if (scene.isLive()) await clients.find(({ kind }) => kind === planned.kind)?.run(scene, planned, random);
    }),
  );
  return Promise.all(runs);
}

/** Plays a plan. `trace` is filled in as it goes. */
export function playing(id: string, plan: Plan, survey: Survey | undefined, trace: Trace): Scenario {
  const acting = faults.filter(({ kind }) => amountOf(plan, kind) > 0);
  return {
    id,
    isTimed: true,
    moment: plan.moment === "settled" ? undefined : plan.moment,
    exclusive: acting.some(({ exclusive }) => exclusive),
    async prepare(stage) {
      const book = new Book(stage);
      const pause = pauseOn(stage);
      const delays = monitorEventLoopDelay({ resolution: 20 });
      delays.enable();
      stage.whenOver(() => {
        trace.lagMs = Math.max(0, delays.max / 1e6 - 20);
        delays.disable();
      });
      let trafficEndsAt = Infinity;
      const isLive = (): boolean => !stage.isOver() && performance.now() < trafficEndsAt;
      const startTraffic = (): Promise<unknown> | undefined => {
        if (!survey || plan.moment === "start-up") return undefined;
        // Its probes are the witnesses that earlier requests had been accepted.
        new ListenerWatch(stage, survey.habits).start();
        return startClients({ stage, plan, survey, book, isLive, pause });
      };

      const early = plan.afterMs > 0 ? startTraffic() : undefined;
      if (plan.afterMs > 0) await pause(plan.afterMs);
      for (const fault of acting) await fault.before?.(stage, amountOf(plan, fault.kind));
      book.isStopping = true;
      Object.assign(trace, { book, signalAt: performance.now() });
      return async () => {
        const traffic = early ?? startTraffic();
        void stage.signalled?.then(
          () => {
            trafficEndsAt = performance.now() + TRAFFIC_SHARE_OF_GRACE * stage.settings.graceMs;
          },
          () => {},
        );
        await Promise.all([traffic, ...acting.map((fault) => fault.after?.(stage, amountOf(plan, fault.kind)))]);
      };
    },
  };
}
