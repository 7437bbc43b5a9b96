import type { Run } from "../../suites/model/result.ts";
import { count } from "../../suites/model/words.ts";
import { budgetOf } from "../budget.ts";
import { icon } from "./badge.ts";
import { budgetBar } from "./budget-bar.ts";
import type { Finding } from "./findings.ts";
import { dataBlock, html } from "./html.ts";
import type { Markup } from "./markup.ts";
import { drawAxis, drawGuides } from "./timeline/axis.ts";
import { sheetOf } from "./timeline/lanes.ts";
import { drawRow, rowsOf } from "./timeline/rows.ts";
import { Scale } from "./timeline/scale.ts";

interface Place {
  /** Which start it was, from 1. */
  readonly number: number;
  readonly fragment: string;
  readonly findings: readonly Finding[];
  /** The fragment of the rule whose evidence is shown at first. */
  readonly selected: string | undefined;
}

/** The script draws the timeline again, with every row and at its true width. */
const MOST_STATIC_ROWS = 60;
const ASSUMED_WIDTH = 520;

/** One start of the target: how its grace period was spent, and its timeline. */
export function runCard(run: Run, { number, fragment, findings, selected }: Place): Markup {
  const citing = findings.filter(({ citations }) => citations.some((citation) => citation.run === run));
  const sheet = sheetOf(
    run,
    citing.flatMap(({ citations }) => citations.filter((citation) => citation.run === run)),
  );
  const scale = new Scale(sheet.views[0].span, ASSUMED_WIDTH);
  const rows = rowsOf(sheet.lanes, new Set());
  const title = run.scenario.replaceAll("+", " + ");
  const links = citing.map(
    ({ rule, fragment }) =>
      html`<a class="cited ${rule.status}" href="#${fragment}">${icon(rule.status)} ${rule.id}</a>`,
  );
  const views = sheet.views.map(({ name }, index) => html`<button type="button" data-view="${index}">${name}</button>`);
  return html`<section class="card run" id="${fragment}">
    <header>
      <div>
        <h3><a href="#${fragment}">${title}</a></h3>
        <p>Start ${number} · ${count(sheet.connections, "connection")}${!run.stop && " · never signalled"} ${links}</p>
      </div>
      <div class="zoom" role="group" aria-label="Zoom" hidden>${views}<button type="button" data-zoom="out"
        aria-label="Zoom out">−</button><button type="button" data-zoom="in" aria-label="Zoom in">+</button></div>
    </header>
    ${run.stop && budgetBar(run.stop, budgetOf(run))}
    <div class="timeline" role="tree" tabindex="0" aria-label="Timeline of ${title}">
      <div class="axis" aria-hidden="true">${drawAxis(sheet, scale)}</div>
      <div class="lanes"><div class="window">
        ${drawGuides(sheet, scale)}
        ${rows.slice(0, MOST_STATIC_ROWS).map((row) => drawRow(row, scale, { rule: selected }))}
      </div></div>
    </div>
    <div class="inspector" aria-live="polite">${
      rows.length > MOST_STATIC_ROWS && `Allow scripts to see ${count(rows.length - MOST_STATIC_ROWS, "more row")}.`
    }</div>
    ${dataBlock(sheet)}
  </section>`;
}
