import { type EventOf, firstEvent } from "../suites/model/events.ts";
import type { Result, Status } from "../suites/model/result.ts";
import { count, formatDuration, listOf } from "../suites/model/words.ts";

// The sentences that every format shares. They are plain text, for each format to escape.

const TALLIES: Readonly<Record<Status, string>> = {
  pass: "passed",
  warn: "warned",
  fail: "failed",
  inconclusive: "inconclusive",
  skip: "skipped",
};

function describeReady({ port, protocol, tls, path, status }: EventOf<"ready">, { reach }: Result["target"]): string {
  const traits = [reach === "published" && reach, tls && "TLS", protocol === "h2" && "HTTP/2 only"].filter(Boolean);
  const answer = protocol === "grpc" ? "gRPC only" : `GET ${path} → ${status}`;
  return `port ${port}${traits.length > 0 ? ` (${traits.join(", ")})` : ""}, ${answer}, `;
}

function describeStop({
  profile,
  stopSignal,
  receivers,
  graceMs,
  routingLagMs,
  secondSignal,
}: Result["target"]): string {
  return [
    `${profile === "docker" ? "" : `as on ${profile}: `}${stopSignal}${receivers === "first" ? "" : " to every process"} with ${formatDuration(graceMs)} of grace`,
    ...(routingLagMs > 0 ? [`${formatDuration(routingLagMs)} of routing lag`] : []),
    ...(secondSignal === "ignored" ? ["a second signal to be ignored"] : []),
  ].join(", ");
}

export function heading({ target, runs }: Result): string {
  const ready = runs.map((run) => firstEvent(run, "ready")).find(Boolean);
  const name = target.id && target.id !== target.name ? `${target.id} (${target.name})` : target.name;
  const beside = target.dependencies.length > 0 ? ` with ${listOf(target.dependencies)}` : "";
  return `${name}${beside}: ${ready ? describeReady(ready, target) : "no port, "}${describeStop(target)}`;
}

/** Such as "14 passed, 1 failed, in 4 s and 5 starts". */
export function tally({ verdict, strict, stale = [], rules, runs, durationMs }: Result): string {
  const names = rules.map(({ status, known }) => (known ? "known to fail" : TALLIES[status]));
  const parts = [...Object.values(TALLIES), "known to fail"].flatMap((name) => {
    const amount = names.filter((each) => each === name).length;
    return amount > 0 ? [`${amount} ${name}`] : [];
  });
  const byWarning = verdict === "fail" && strict && !names.includes(TALLIES.fail) && names.includes(TALLIES.warn);
  const staleness = stale.length > 0 ? `, ${count(stale.length, "known failure")} out of date` : "";
  return `${parts.join(", ")}${byWarning ? " (--strict)" : ""}${staleness}, in ${formatDuration(durationMs)} and ${count(runs.length, "start")}`;
}

/** What the verdict does not cover, or nothing. */
export function gaps({ rules, untested }: Result): string {
  const absent = rules.flatMap((rule) => rule.absent ?? []);
  const others = untested.filter((subject) => !absent.includes(subject));
  const all = [...(absent.length > 0 ? [`${absent.join(", ")} (neither found nor hinted)`] : []), ...others];
  return all.length > 0 ? `${all.join("; ")}.` : "";
}
