import { titleOf, verdictOf } from "../../suites/model/merged.ts";
import type { Result } from "../../suites/model/result.ts";
import { count } from "../../suites/model/words.ts";
import { matrixOf } from "../matrix.ts";
import { tally } from "../phrases.ts";
import { badge } from "./badge.ts";
import { type Fragments, fragmentsOf } from "./fragments.ts";
import { html } from "./html.ts";
import type { Markup } from "./markup.ts";
import { matrixCard } from "./matrix.ts";
import script from "./page/main.ts?bundle";
import { renderPage } from "./shell.ts";
import matrixStyle from "./styles/matrix.css?bundle";
import plotStyle from "./styles/plot.css?bundle";
import reportStyle from "./styles/report.css?bundle";
import timelineStyle from "./styles/timeline.css?bundle";
import { targetSection } from "./target.ts";
import { DEFINITIONS } from "./timeline/glyphs.ts";
import { verdictBanner } from "./verdict.ts";

interface Entry {
  readonly result: Result;
  readonly fragments: Fragments;
}

const VERDICT_ORDER: readonly Result["verdict"][] = ["fail", "inconclusive", "pass"];

function overview(entries: readonly Entry[]): Markup {
  const results = entries.map(({ result }) => result);
  const passed = results.filter(({ verdict }) => verdict === "pass").length;
  const rows = entries.map(
    ({ result, fragments }) => html`<tr>
      <td>${result.error ? badge("inconclusive", "error") : badge(result.verdict)}</td>
      <th scope="row"><a href="#${fragments.target}">${titleOf(result)}</a></th>
      <td>${result.error ? `Could not run: ${result.error.message}` : tally(result)}</td>
    </tr>`,
  );
  return html`${verdictBanner(verdictOf(results), html`<h1>${passed} of ${count(results.length, "target")} passed</h1>`)}
    <div class="card"><table class="overview" aria-label="Targets">${rows}</table></div>`;
}

/** One self-contained page. Of many targets, those that need attention come first. */
export function renderHtml(results: readonly Result[]): string {
  const all = fragmentsOf(results);
  const matrix = matrixOf(results);
  const entries = all
    .map((fragments, index): Entry => ({ result: results[index] as Result, fragments }))
    .sort((a, b) => VERDICT_ORDER.indexOf(a.result.verdict) - VERDICT_ORDER.indexOf(b.result.verdict));
  const only = results.length === 1 ? results[0] : undefined;
  return renderPage({
    title: `${verdictOf(results).toUpperCase()} · ${only ? titleOf(only) : count(results.length, "target")} · gskit`,
    body: html`${DEFINITIONS}${matrix ? matrixCard(matrix, all) : !only && overview(entries)}
      ${entries.map(({ result, fragments }) => targetSection(result, fragments, only !== undefined && !matrix))}`,
    styles: [reportStyle, timelineStyle, plotStyle, matrixStyle],
    script,
  });
}
