import { CHAOS_RULES } from "../../suites/chaos/judge.ts";
import type { Means } from "../../suites/chaos/scene.ts";
import { blocked, inconclusive, notFound, pass, type Verdict } from "../../suites/model/rule.ts";
import { count } from "../../suites/model/words.ts";
import type { Totals } from "./campaign.ts";
import type { Trial } from "./trial.ts";

function whyUnexercised(id: string, { survey }: Means, isReplay: boolean): Verdict {
  const problem = survey?.problems[id];
  if (problem) return inconclusive(problem);
  if (id === "websocket/close-frame" && !survey?.socket)
    return notFound("WebSocket", "No WebSocket was found. Name one with --ws PATH.");
  if (id === "sse/end" && !survey?.stream)
    return notFound("SSE", "No event stream was found. Name one with --sse PATH.");
  if (id === "http2/goaway" && !survey?.hasHttp2) return notFound("HTTP/2", "It does not speak HTTP/2.");
  if (id === "http/in-flight" && !isReplay)
    return inconclusive(
      survey?.held.length
        ? "No run had a request in flight in the stop. Give it more --runs."
        : "No request could be held across the signal. Add --slow PATH, a route that takes a second or two.",
    );
  return { status: "skip", summary: "No run exercised it." };
}

/** A rule's verdict over a whole campaign. `finding` is the smallest trial that failed, which stands for its cause. */
export function campaignVerdict(
  id: string,
  totals: Totals,
  finding: Trial | undefined,
  means: Means,
  isReplay: boolean,
): Verdict {
  if (!CHAOS_RULES.includes(id)) return { status: "skip", summary: "Not judged under chaos." };
  const seen = totals.rules.get(id);
  if (finding?.broken === id) return finding.verdicts.get(id) as Verdict;
  // Other runs were under way when the first failed, and may show the same cause in another way.
  if (finding?.broken && (!seen || seen.worst.status === "fail"))
    return seen || id === "http/in-flight" ? blocked(finding.broken) : whyUnexercised(id, means, true);
  if (!seen) return whyUnexercised(id, means, isReplay);
  const { exercised, broken, worst } = seen;
  if (worst.status !== "pass")
    return { ...worst, summary: `In ${broken} of ${count(exercised, "run")}: ${worst.summary}` };
  const problem = means.survey?.problems[id];
  return problem
    ? inconclusive(problem)
    : pass(`It held in ${exercised === 1 ? "the one run" : `all ${exercised} runs`} that exercised it.`);
}
