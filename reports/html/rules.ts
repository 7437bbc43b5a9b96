import type { Result, RuleResult, Status, TreeLine } from "../../suites/model/result.ts";
import { shorten } from "../../suites/model/words.ts";
import { describeEvent } from "../event-text.ts";
import { badge, icon } from "./badge.ts";
import type { Citation, Finding } from "./findings.ts";
import type { Fragments } from "./fragments.ts";
import { html } from "./html.ts";
import type { Content, Markup } from "./markup.ts";
import { originOf } from "./timeline/clock.ts";
import { formatOffset } from "./timeline/scale.ts";

/** Rules put commands between backticks. */
function prose(text: string): Content {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? html`<code>${piece}</code>` : piece));
}

function part(name: string, content: Content): Content {
  return content && html`<dt>${name}</dt><dd>${content}</dd>`;
}

/** Each word is a box, or a line would break between the dashes of a flag. */
function commandLine(command: string): Markup {
  const words = command.split(/( +)/).map((piece, index) => (index % 2 === 0 ? html`<span>${piece}</span>` : piece));
  return html`<pre class="command">${words}</pre>`;
}

function seen(citations: readonly Citation[]): Content {
  const items = citations.map(
    ({ number, run, runFragment, event }) => html`<li><a class="step" href="#${runFragment}">
      <span class="number">${number}</span> <time>${formatOffset(event.at - originOf(run))}</time>
      <span>${shorten(describeEvent(event, run), 200)}</span>
    </a></li>`,
  );
  return items.length > 0 && html`<ol class="seen">${items}</ol>`;
}

function processTree(tree: readonly TreeLine[], { target }: Result): Markup {
  const lines = tree.map(({ depth, command, role }) => {
    const root = target.kind === "container" ? "PID 1  " : "";
    const branch = depth > 0 ? `${"   ".repeat(Math.min(depth, 20) - 1)}└─ ` : root;
    return html`${branch}${shorten(command, 200)}${role && html`  <b class="role">← the ${role}</b>`}\n`;
  });
  return html`<pre>${lines}</pre>`;
}

function afterFixOf({ afterFix }: RuleResult, { runs }: Fragments): Content {
  if (!afterFix) return false;
  const items = afterFix.rules
    .filter(({ advice }) => advice)
    .map(({ id, status, summary, evidence }) => {
      const run = runs[evidence?.at(-1)?.run ?? -1];
      return html`<li>${badge(status)} <code>${run ? html`<a href="#${run}">${id}</a>` : id}</code> ${prose(summary)}</li>`;
    });
  return html`${prose(afterFix.summary)}${items.length > 0 && html`<ul class="then">${items}</ul>`}`;
}

function listing(code: string): Markup {
  return html`<pre>${code.split("\n").map((line) => html`${line}\n`)}</pre>`;
}

/** A rule that needs attention: what was seen, the likely cause, the fix, and the command that shows it again. */
export function findingCard(finding: Finding, result: Result, fragments: Fragments, isSelected: boolean): Markup {
  const { rule, fragment, citations } = finding;
  const { id, status, summary, advice, tree, reproduce, known, judged } = rule;
  const parts = [
    part("Known failure", known && `${known.reason}${known.expires ? ` (until ${known.expires})` : ""}`),
    part("Level", !known && judged && `Judged as ${judged}, and set to ${status}.`),
    part("Seen", seen(citations)),
    part("Processes", tree && processTree(tree, result)),
    part("Likely cause", advice && prose(advice.cause)),
    part("Fix", advice && prose(advice.fix)),
    part(`Tested with ${rule.testedFix?.framework}`, rule.testedFix && listing(rule.testedFix.code)),
    part("Patch", rule.patch && listing(rule.patch)),
    part("After that fix", afterFixOf(rule, fragments)),
    part("Run it again", reproduce && commandLine(reproduce)),
  ].filter(Boolean);
  return html`<article class="card finding ${status}" id="${fragment}" aria-current="${String(isSelected)}"
    data-run="${citations.at(-1)?.runFragment}">
    <h3><a href="#${fragment}">${id}</a> ${badge(status, known ? "known" : status)}</h3>
    <p>${prose(summary)}</p>
    ${parts.length > 0 && html`<dl>${parts}</dl>`}
  </article>`;
}

/** The rules with one status that asks for nothing. */
export function quietRules(findings: readonly Finding[], status: Status, word: string, isOpen: boolean): Content {
  const items = findings
    .filter(({ rule }) => rule.status === status)
    .map(
      ({ rule, fragment }) =>
        html`<li id="${fragment}">${icon(status)} <b>${rule.id}</b> <p>${prose(rule.summary)}</p></li>`,
    );
  return (
    items.length > 0 &&
    html`<details class="card quiet" ${isOpen && "open"}><summary>${items.length} ${word}</summary><ul>${items}</ul></details>`
  );
}
