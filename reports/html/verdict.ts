import type { Result } from "../../suites/model/result.ts";
import { icon } from "./badge.ts";
import { html } from "./html.ts";
import type { Content, Markup } from "./markup.ts";

/** The head of a page, or of one target in it. */
export function verdictBanner(verdict: Result["verdict"], content: Content, word: string = verdict): Markup {
  return html`<header class="verdict ${verdict}">
    <p class="stamp">${icon(verdict)} ${word}</p>
    <div>${content}</div>
  </header>`;
}
