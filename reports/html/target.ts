import { titleOf } from "../../suites/model/merged.ts";
import type { Result } from "../../suites/model/result.ts";
import { capitalise } from "../../suites/model/words.ts";
import { gaps, heading, tally } from "../phrases.ts";
import { badge, icon } from "./badge.ts";
import { type Finding, findingsOf, needsAttention } from "./findings.ts";
import type { Fragments } from "./fragments.ts";
import { html } from "./html.ts";
import type { Content, Markup } from "./markup.ts";
import { campaignCard } from "./plot.ts";
import { findingCard, quietRules } from "./rules.ts";
import { runCard } from "./run.ts";
import { LEGEND } from "./timeline/glyphs.ts";
import { verdictBanner } from "./verdict.ts";

function coverage(result: Result): Content {
  const { found, notes, shard } = result;
  const facts = [
    ["Found", found.length > 0 && `${found.join(", ")}.`],
    ["Untested", gaps(result)],
    ...(result.certificate?.rules ?? []).map(({ id, note }) => [`Why ${id}`, note]),
    ["Shard", shard && `${shard.index} of ${shard.of}`],
    ...notes.map((note) => ["Note", note]),
  ].filter(([, text]) => text);
  return (
    facts.length > 0 &&
    html`<dl class="card facts">${facts.map(([name, text]) => html`<dt>${name}</dt><dd>${text}</dd>`)}</dl>`
  );
}

/** Those that hold evidence come first, so that the first failure stands beside its timeline. */
function timelines(
  { runs, chaos }: Result,
  fragments: Fragments,
  findings: readonly Finding[],
  selected?: string,
): Content {
  const cited = findings.flatMap(({ citations }) => citations.map(({ run }) => runs.indexOf(run)).reverse());
  // A campaign keeps the connections of only a few of its runs.
  const whole = [...runs.keys()].filter((index) => !chaos || runs[index]?.events.some((event) => "exchange" in event));
  const cards = [...new Set([...cited, ...whole])].map((index) => {
    const run = runs[index];
    return run && runCard(run, { number: index + 1, fragment: fragments.runs[index] ?? "", findings, selected });
  });
  return runs.length > 0 && html`<div class="runs"><h2 class="eyebrow">Timelines</h2>${cards}${LEGEND}</div>`;
}

function columns(result: Result, fragments: Fragments): Markup {
  const findings = findingsOf(result, fragments);
  const grave = findings.filter(needsAttention);
  const selected = grave[0]?.fragment;
  const stale = (result.stale ?? []).map(
    (problem) => html`<div class="card stale fail">${badge("fail", "out of date")}<p>${problem}</p></div>`,
  );
  return html`<div class="columns">
    <div class="rules">
      <h2 class="eyebrow">Rules</h2>
      ${stale}
      ${grave.map((finding) => findingCard(finding, result, fragments, finding.fragment === selected))}
      ${coverage(result)}
      ${quietRules(findings, "pass", "passed", true)}
      ${quietRules(findings, "skip", "skipped", false)}
    </div>
    ${timelines(result, fragments, findings, selected)}
  </div>`;
}

/** All that is known of one target. */
export function targetSection(result: Result, fragments: Fragments, isAlone: boolean): Markup {
  const { error, verdict } = result;
  const title = isAlone ? html`<h1>${titleOf(result)}</h1>` : html`<h2>${titleOf(result)}</h2>`;
  if (error)
    return html`<section class="target" id="${fragments.target}">
      ${verdictBanner("inconclusive", html`${title}<p>The test could not run.</p>`, "error")}
      <div class="card error"><p>${error.message}</p>
        ${error.details.length > 0 && html`<pre>${error.details.map((line) => html`${line}\n`)}</pre>`}
      </div>
    </section>`;
  // The name stands above it already.
  const method = heading(result).replace(`${titleOf(result)}: `, "");
  const marks = result.rules.map(
    ({ id, status }, index) =>
      html`<a href="#${fragments.rules[index]}" title="${id}: ${status}" tabindex="-1">${icon(status)}</a>`,
  );
  const summary = html`${title}<p>${method.startsWith(titleOf(result)) ? method : capitalise(method)}</p>`;
  const score = html`<div class="score"><div aria-hidden="true">${marks}</div><p>${tally(result)}</p></div>`;
  return html`<section class="target" id="${fragments.target}">
    ${verdictBanner(verdict, html`<div>${summary}</div>${score}`)}
    ${campaignCard(result)}
    ${columns(result, fragments)}
  </section>`;
}
