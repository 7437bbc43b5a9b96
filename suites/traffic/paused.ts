import { eventsOf } from "../model/events.ts";
import { type Exchange, exchangesOf, openAtSignal } from "../model/exchanges.ts";
import { type Evidence, timelineOf } from "../model/rule.ts";
import { type Scenario, type Stage, withinGrace } from "../model/scenario.ts";
import type { Route, Settings } from "../model/settings.ts";
import type { Stop } from "../model/stop.ts";
import { within } from "../model/waiting.ts";
import type { Call } from "./call.ts";
import { dialectOf } from "./dialect.ts";
import { isAlike } from "./harm.ts";
import { witness } from "./hold.ts";
import { lateVariant } from "./late.ts";
import { listenerWatch } from "./listener-watch.ts";
import { type Request, unhinted } from "./request.ts";
import { send } from "./send.ts";
import { holdMs } from "./turns.ts";
import { ask, habitsOf, usualAnswers, usualFor } from "./usual.ts";

/** More than the usual pools of 5 to 20 connections hold, so that some requests still need the pool after the signal. */
const CROWD = 24;
/** The crowd must be served inside any sane deadline, even by one worker. */
const CROWD_WORK_MS = 600;
const UNUSUAL_WAIT_MS = 200;

/** Routes that may use a dependency, likeliest first. */
function candidates(stage: Stage): Request[] {
  const { settings } = stage;
  const dialect = dialectOf(stage.endpoint);
  const named = (route: Route | undefined): Request[] =>
    route ? [dialect.route(settings, "usual-dependent", route)] : [];
  if (settings.hints.uses) return named(settings.hints.uses);
  // The readiness route is no candidate: it may rightly fail once the signal has come.
  const home =
    stage.endpoint.protocol === "grpc" || settings.readyPath === "/"
      ? []
      : [unhinted(settings, "usual-dependent", { method: "GET", path: "/" })];
  return [...named(settings.hints.slow), ...home];
}

export async function setPaused(stage: Stage, isPaused: boolean): Promise<void> {
  await Promise.all(stage.surroundings.dependencies.map((each) => (isPaused ? each.pause() : each.resume())));
  stage.record({ type: isPaused ? "paused" : "resumed" });
}

/** Pauses the dependencies and sends requests. They stay paused only if that holds the requests up. */
async function holdOn(stage: Stage, request: Request): Promise<Call[] | undefined> {
  // The first answer may be slow for want of a connection.
  await ask(stage, request, stage.settings.graceMs);
  const usual = await ask(stage, request, stage.settings.graceMs);
  const usualMs = performance.now() - usual.beganAt;
  if (usual.outcome !== "complete" || (usual.status ?? 0) >= 400) return undefined;
  // A few more show whether its size varies.
  for (let more = usualMs < 50 ? 3 : 0; more > 0; more--) await ask(stage, request, stage.settings.graceMs);

  await setPaused(stage, true);
  const sendOne = (purpose: string): Call => send(stage, { ...request, purpose, hold: "dependency" }).call;
  const scout = sendOne("dependent");
  if (await within(1.5 * usualMs + UNUSUAL_WAIT_MS, scout.ended)) {
    await setPaused(stage, false);
    return undefined;
  }
  // A slow route may turn to its dependency only at its end, which the scout has reached by now.
  const amount = Math.max(2, Math.min(CROWD, Math.floor(CROWD_WORK_MS / usualMs)));
  const crowd = Array.from({ length: amount - 1 }, () => sendOne("dependent"));
  await witness(stage, crowd.at(-1) ?? scout);
  return [scout, ...crowd];
}

async function holdOnDependencies(stage: Stage): Promise<Call[] | undefined> {
  await habitsOf(stage);
  for (const request of candidates(stage)) {
    const calls = await holdOn(stage, request);
    if (calls) return calls;
  }
  return undefined;
}

/** Real requests wait for a paused dependency, which answers only once the drain has begun. */
export const pausedDependencies: Scenario = {
  id: "paused-dependencies",
  exclusive: true,
  endsEarly: true,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    const calls = await holdOnDependencies(stage);
    if (!calls) return undefined;
    return async () => {
      watch.start();
      await withinGrace(stage, 0.75, watch.notServing);
      await within(holdMs(stage.settings) / 2, stage.over);
      await setPaused(stage, false);
      await Promise.all(calls.map(({ ended }) => ended));
    };
  },
};

/** The same pause with no signal, since an application may give up on a slow dependency by itself. */
function pausedControl(afterMs: number): Scenario {
  return {
    id: "paused-control",
    exclusive: true,
    async prepare(stage) {
      const calls = await holdOnDependencies(stage);
      if (!calls) return undefined;
      const ended = Promise.all(calls.map((call) => call.ended));
      await within(afterMs, ended);
      await setPaused(stage, false);
      await within(stage.settings.graceMs, ended);
      return undefined;
    },
  };
}

export function canPause({ dependencies }: Settings): boolean {
  return dependencies.length > 0;
}

export interface HeldWork {
  readonly all: readonly Exchange[];
  /** Those that did not get their usual answer. */
  readonly harmed: readonly Exchange[];
}

/** Some applications report an error with their usual status, so the size counts too, where it is steady. */
function isHarmed(evidence: Evidence, work: Exchange): boolean {
  const usual = usualFor(evidence, work);
  if (work.outcome !== "complete" || !usual || work.status !== usual.status) return true;
  const isSteady = usualAnswers(evidence, work).every((other) => other.outcome !== "complete" || isAlike(other, usual));
  return isSteady ? !isAlike(work, usual) : work.bytes === 0;
}

/** The requests that the server had taken, and that were waiting for a dependency when the signal came. */
export function heldByPause(evidence: Evidence, { timeline }: Stop): HeldWork {
  const open = openAtSignal(timeline, "dependent");
  // With no answer to a later connection, all but the first may have been in the listen queue, which is rightly dropped.
  const allTaken = exchangesOf(timeline, "witness").at(-1)?.status !== undefined;
  const all = open.filter(({ status }, index) => allTaken || index === 0 || (status !== undefined && status !== 503));
  return { all, harmed: all.filter((work) => isHarmed(evidence, work)) };
}

/** Undefined until the control has run. */
export function pauseAloneHarms(evidence: Evidence): boolean | undefined {
  const control = timelineOf(evidence, pausedControl(0));
  if (!control) return undefined;
  const work = exchangesOf(control, "dependent");
  return work.length === 0 || work.some((each) => isHarmed(evidence, each));
}

/** What it takes to know why requests that were held by a pause were harmed. */
export function explainPausedHarm(evidence: Evidence, stop: Stop): Scenario[] {
  if (heldByPause(evidence, stop).harmed.length === 0) return [];
  // A pause through the whole of a lame-duck delay outlasts an ordinary pool's patience.
  const late = lateVariant(evidence, pausedDependencies);
  if (late && !stop.timeline.scenarios.includes(late.id)) return [late];
  const [pausedAt = 0, resumedAt = 0] = [eventsOf(stop.timeline, "paused"), eventsOf(stop.timeline, "resumed")].map(
    (events) => events.at(-1)?.at,
  );
  return [pausedControl(Math.max(0, resumedAt - pausedAt))];
}
