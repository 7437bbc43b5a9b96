import { nameOfCertified } from "../../suites/model/certificate.ts";
import { verdictOf } from "../../suites/model/merged.ts";
import { type Certified, cellOf, type Matrix, outcomeOf } from "../matrix.ts";
import { badge, icon } from "./badge.ts";
import type { Fragments } from "./fragments.ts";
import { html } from "./html.ts";
import type { Markup } from "./markup.ts";
import { verdictBanner } from "./verdict.ts";

/** A finding stands beside its timeline. Any other cell leads straight to the start that it was judged on. */
function cell(row: Certified, id: string, fragments: Fragments | undefined): Markup {
  const certified = cellOf(row, id);
  if (!certified) return html`<td></td>`;
  const { status, summary, note } = certified;
  const index = row.rules.findIndex((rule) => rule.id === id);
  const { run = -1, evidence } = row.rules[index] ?? {};
  const fragment = (!evidence && fragments?.runs[run]) || fragments?.rules[index];
  return html`<td><a href="#${fragment}" title="${note ?? summary}" aria-label="${id}: ${status}">${icon(status)}</a></td>`;
}

/** `fragments` are those of the rows, in their order. */
export function matrixCard({ ids, rows, title }: Matrix, fragments: readonly Fragments[]): Markup {
  const lines = rows.map(
    (row, index) => html`<tr>
      <th scope="row"><a href="#${fragments[index]?.target}">${nameOfCertified(row.certificate)}</a></th>
      <td>${badge(row.verdict, outcomeOf(row))}</td>
      ${ids.map((id) => cell(row, id, fragments[index]))}
    </tr>`,
  );
  const key = (["pass", "warn", "fail", "inconclusive", "skip"] as const).map((status) =>
    badge(status, status === "skip" ? "blocked" : status),
  );
  return html`${verdictBanner(verdictOf(rows), html`<h1>${title}</h1>`)}
    <div class="card matrix"><table aria-label="Adapters and rules">
      <thead><tr><td colspan="2"></td>${ids.map((id) => html`<th scope="col"><span>${id}</span></th>`)}</tr></thead>
      <tbody>${lines}</tbody>
    </table><p>${key} A blank was not claimed. Each cell opens its timeline.</p></div>`;
}
