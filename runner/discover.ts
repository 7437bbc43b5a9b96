import { rules } from "../suites/index.ts";
import { type EventOf, firstEvent } from "../suites/model/events.ts";
import type { Watchers } from "./context.ts";
import { plan } from "./plan.ts";
import { type Prepared, withTarget } from "./prepared.ts";
import { Scheduler } from "./scheduler.ts";

const PROTOCOLS = ["websocket", "sse", "mcp", "http2", "grpc"];
/** How the target stops is of no interest here, so it is not given long. */
const GRACE_MS = 300;

export interface Discovery {
  readonly ready: EventOf<"ready"> | undefined;
  readonly dependencies: readonly string[];
  /** Each protocol by its subject, with the path that it is on if it has one. */
  readonly protocols: readonly { readonly subject: string; readonly path: string | undefined }[];
}

/** Starts the target to see what it speaks, whether or not it shuts down well. */
export function discover(prepared: Prepared, watchers: Watchers): Promise<Discovery> {
  return withTarget(prepared, watchers, async (scheduling) => {
    const settings = { ...scheduling.settings, graceMs: GRACE_MS };
    const subjectOf = (id: string): string => id.replace(/\/.*/, "");
    const wanted = rules.filter(({ id, suitsWorkers }) =>
      settings.hasPort ? PROTOCOLS.includes(subjectOf(id)) : suitsWorkers && id.startsWith("exit/"),
    );
    const starts = plan(wanted, { settings, timelines: [] }).filter((start) => !start.some(({ long }) => long));
    const timelines = await new Scheduler({ ...scheduling, settings }).run(starts);
    const protocols = wanted.flatMap((rule) => {
      const found = (rule.sighted ?? rule.judge)({ settings, timelines }).found;
      return found ? [{ subject: subjectOf(rule.id), path: / on (\/.*)/.exec(found)?.[1] }] : [];
    });
    return {
      ready: timelines.map((timeline) => firstEvent(timeline, "ready")).find(Boolean),
      dependencies: settings.dependencies,
      protocols,
    };
  });
}
