import { type Campaign, describePlan, type Finding, type Refusal } from "../suites/model/chaos.ts";
import type { Result } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";

const REFUSALS: Readonly<Record<Refusal, string>> = {
  connection: "turned away",
  unavailable: "told 503 or 429",
  "accept-queue": "raced the listener's close",
  "idle-close": "crossed an idle close",
  stream: "raced a session's close",
  induced: "gskit's own doing",
};

function findingFacts({ run, plan, original, reproduced, file }: Finding): [string, string][] {
  const isShrunk = describePlan(plan) !== describePlan(original);
  return [
    [
      "Plan",
      `${describePlan(plan)}. It failed ${reproduced.times} of ${count(reproduced.of, "time")}${file ? `, and is in ${file}` : ""}.`,
    ],
    ...(isShrunk ? [["Shrunk", `From run ${run}: ${describePlan(original)}.`] as [string, string]] : []),
  ];
}

function unusedText({ unused }: Campaign): string {
  const entries = Object.entries(unused);
  return [...new Set(entries.map(([, why]) => why))]
    .map((why) => `${entries.flatMap(([kind, each]) => (each === why ? [kind] : [])).join(", ")}: ${why}`)
    .join("; ");
}

/** What a chaos campaign tried and found, as titles and sentences. Nothing for any other result. */
export function campaignFacts({ seed, requests, chaos }: Result): [string, string][] {
  if (!chaos || !requests) return [];
  const { runs, refusals, used, ruledOut, finding, interrupted } = chaos;
  const kinds = Object.entries(REFUSALS).flatMap(([kind, words]) =>
    refusals[kind as Refusal] ? [`${refusals[kind as Refusal]} ${words}`] : [],
  );
  const facts: [string, string | false][] = [
    ["Chaos", `Seed ${seed}, ${count(runs, "run")}${interrupted ? ", and then interrupted" : ""}.`],
    [
      "Requests",
      `${requests.sent} sent: ${requests.completed} completed, ${requests.refused} refused, ${requests.lost} lost.`,
    ],
    ["Refused", kinds.length > 0 && `${kinds.join(", ")}.`],
    [
      "Tried",
      Object.keys(used).length > 0 &&
        `${Object.entries(used)
          .map(([kind, amount]) => `${kind} ×${amount}`)
          .join(", ")}.`,
    ],
    ["Not used", unusedText(chaos) !== "" && `${unusedText(chaos)}.`],
    [
      "Rules out",
      ruledOut !== undefined &&
        `A fault that shows in ${Number((100 * ruledOut).toPrecision(2))}% or more of such stops, with 95% confidence.`,
    ],
    ...(finding ? findingFacts(finding) : []),
  ];
  return facts.flatMap(([title, text]) => (text ? [[title, text]] : []));
}
