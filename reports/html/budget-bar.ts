import type { StopMarks } from "../../suites/model/result.ts";
import { formatDuration } from "../../suites/model/words.ts";
import type { Spell } from "../budget.ts";
import { html } from "./html.ts";
import type { Markup } from "./markup.ts";
import { band } from "./timeline/glyphs.ts";

const WORDS: Readonly<Record<Spell["name"], string>> = {
  hook: "hook",
  delay: "still serving",
  drain: "draining",
  cleanup: "cleaning up",
  margin: "to spare",
};
/** A few milliseconds in ten seconds would not be seen. */
const LEAST_SHARE = 0.006;

function wordFor(name: Spell["name"], { ending, listenerClosedAt }: StopMarks): string {
  if (name === "margin" && ending === "unseen") return "not watched";
  // Where nobody watched the listener, it may not have been draining at all.
  return name === "drain" && listenerClosedAt === undefined ? "connections open" : WORDS[name];
}

function headline({ ending, beganAt, endedAt, graceEndsAt }: StopMarks): Markup {
  const [used, grace] = [formatDuration(endedAt - beganAt), formatDuration(graceEndsAt - beganAt)];
  if (ending === "killed") return html`<b class="fail">Killed</b> after all ${grace} of grace`;
  if (ending === "unseen") return html`Watched for <b>${used}</b> of ${grace} of grace`;
  return html`Used <b>${used}</b> of ${grace} of grace`;
}

/** How the grace period was spent. */
export function budgetBar(stop: StopMarks, budget: readonly Spell[]): Markup {
  const spells = budget.filter(({ ms }) => ms >= 0.5);
  const totalMs = spells.reduce((sum, { ms }) => sum + ms, 0);
  const weights = spells.map(({ ms }) => Math.max(ms / totalMs, LEAST_SHARE));
  const edge = (index: number): number => weights.slice(0, index).reduce((sum, weight) => sum + weight, 0);
  const percent = (index: number): number => (100 * edge(index)) / edge(spells.length);
  const keys = spells.map(
    ({ name, ms }) => html`<li><svg width="14" height="10" aria-hidden="true">${band(name, 0, 100, 10)}</svg>
      ${wordFor(name, stop)} <b>${formatDuration(ms)}</b></li>`,
  );
  return html`<div class="budget">
    <p>${headline(stop)}</p>
    <ul>${keys}</ul>
    <svg width="100%" height="12" aria-hidden="true">
      ${spells.map(({ name }, index) => band(name, percent(index), percent(index + 1), 12))}
    </svg>
  </div>`;
}
