import { speaksHttp2 } from "../http2/scenario.ts";
import type { Scenario, Stage } from "../model/scenario.ts";
import type { Route } from "../model/settings.ts";
import { streamCandidates } from "../sse/end.ts";
import { openEventStream } from "../sse/stream.ts";
import { dialectOf } from "../traffic/dialect.ts";
import { type Answer, isAlike } from "../traffic/harm.ts";
import { holdBody } from "../traffic/hold.ts";
import { type Request, unhinted } from "../traffic/request.ts";
import { ask, type Habits, habitsOf, SLOW_ENOUGH_MS } from "../traffic/usual.ts";
import type { SocketRequest } from "../websocket/client.ts";
import { candidates, findSocket } from "../websocket/scenario.ts";

/** Made for each start, since a login gives each its own headers. */
type Maker<T = Request> = (stage: Stage) => T;

/** A request, and how the undisturbed server answers it. */
export interface Known extends Answer {
  readonly make: Maker;
  readonly hold: Request["hold"];
  readonly isSteady: boolean;
  readonly tookMs: number;
}

/** What a target offers to chaos, learnt once so that a run can signal it at any moment. */
export interface Survey {
  readonly habits: Habits;
  readonly isHttp1: boolean;
  readonly hasHttp2: boolean;
  readonly quick: Known | undefined;
  /** Requests that stay in flight: the --slow route, and a body that is sent slowly. */
  readonly held: readonly Known[];
  readonly socket: Maker<SocketRequest> | undefined;
  readonly stream: Maker | undefined;
  /** Hints that turned out to be wrong, by the rule that they are for. */
  readonly problems: Readonly<Record<string, string>>;
}

export function isUsual(answer: Answer, known: Known): boolean {
  return known.isSteady
    ? isAlike(answer, known)
    : answer.status === known.status && (answer.bytes > 0 || known.bytes === 0);
}

async function learn(stage: Stage, make: Maker, times: number): Promise<Known | undefined> {
  const request = { ...make(stage), purpose: "usual", hold: undefined };
  const beganAt = performance.now();
  const [first, ...others] = await Promise.all(
    Array.from({ length: times }, () => ask(stage, request, stage.settings.graceMs / 2)),
  );
  const status = first?.status ?? 500;
  if (first?.outcome !== "complete" || status >= 500) return undefined;
  return {
    make,
    hold: make(stage).hold,
    status,
    bytes: first.bytes,
    isSteady: others.every((other) => isAlike(other, first)),
    tookMs: (performance.now() - beganAt) / (times > 2 ? times : 1),
  };
}

function named(key: "load" | "uses" | "slow"): Maker {
  return (stage) => dialectOf(stage.endpoint).route(stage.settings, "", stage.settings.hints[key] as Route);
}

async function learnQuick(stage: Stage): Promise<Known | undefined> {
  const { load, uses } = stage.settings.hints;
  if (load ?? uses)
    return learn(stage, named(load ? "load" : "uses"), 6).then((known) =>
      known && (known.status ?? 0) < 400 ? known : undefined,
    );
  const home: Maker = ({ settings }) => unhinted(settings, "", { method: "GET", path: "/" });
  const unused: Maker = ({ endpoint, settings }) => dialectOf(endpoint).unused(settings, "");
  // A readiness route rightly changes its answer in a stop.
  const usesHome = stage.endpoint.protocol !== "grpc" && stage.settings.readyPath !== "/";
  return (usesHome && (await learn(stage, home, 6))) || learn(stage, unused, 6);
}

async function learnSlow(stage: Stage): Promise<Known | undefined> {
  const slow = named("slow");
  const known = stage.settings.hints.slow && (await learn(stage, (each) => ({ ...slow(each), hold: "slow" }), 2));
  const fits = known && known.tookMs >= SLOW_ENOUGH_MS && known.tookMs < (stage.settings.shutdownTimeoutMs ?? Infinity);
  return fits && (known.status ?? 0) < 400 ? known : undefined;
}

async function learnHalfBody(stage: Stage): Promise<Known | undefined> {
  const held = await holdBody(stage, "survey");
  held?.release();
  held?.call.close("abandoned");
  const all: Maker<Request[]> = ({ endpoint, settings }) => dialectOf(endpoint).holdable(settings, "");
  const index = all(stage).findIndex(({ path, hold }) => path === held?.request.path && hold === "half-body");
  return index < 0 ? undefined : learn(stage, (each) => all(each)[index] as Request, 1);
}

async function learnStream(stage: Stage): Promise<Maker | undefined> {
  if (stage.endpoint.protocol === "grpc") return undefined;
  const calls = await Promise.all(streamCandidates(stage.settings).map((request) => openEventStream(stage, request)));
  const index = calls.findIndex(({ isOpen }) => isOpen);
  for (const call of calls) call.close("abandoned");
  return index < 0 ? undefined : ({ settings }) => streamCandidates(settings)[index] as Request;
}

async function look(stage: Stage): Promise<Survey> {
  const { hints } = stage.settings;
  const habits = await habitsOf(stage);
  const quick = await learnQuick(stage);
  const [halfBody, slow] = [await learnHalfBody(stage), await learnSlow(stage)];
  const [hasHttp2, stream, socket] = await Promise.all([speaksHttp2(stage), learnStream(stage), findSocket(stage)]);
  const wrong = (flag: string, route: Route | undefined, found: unknown, what: string): string | undefined =>
    route && !found ? `--${flag} ${route.path} ${what}.` : undefined;
  const problems = {
    "http/in-flight":
      wrong("slow", hints.slow, slow, "does not answer well after 500 ms or more") ??
      wrong(hints.load ? "load" : "uses", hints.load ?? hints.uses, quick, "does not answer with a status below 400"),
    "websocket/close-frame": wrong("ws", hints.ws, socket, "gives no open WebSocket"),
    "sse/end": wrong("sse", hints.sse, stream, "gives no event stream"),
  };
  return {
    habits,
    isHttp1: stage.endpoint.protocol === "http/1.1",
    hasHttp2,
    quick,
    held: [slow, halfBody].flatMap((known) => known ?? []),
    socket: socket && ((each) => candidates(each)[socket.index] as SocketRequest),
    stream,
    problems: Object.fromEntries(Object.entries(problems).flatMap(([id, problem]) => (problem ? [[id, problem]] : []))),
  };
}

/** Looks at the target, and sends no signal. A worker has nothing to look at. */
export function surveying(onDone: (survey: Survey | undefined) => void): Scenario {
  return {
    id: "survey",
    async prepare(stage) {
      onDone(stage.settings.hasPort ? await look(stage) : undefined);
      return undefined;
    },
  };
}
