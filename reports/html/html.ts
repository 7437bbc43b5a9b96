import { inert } from "../look.ts";
import { Markup, type Tag, tagWith } from "./markup.ts";

/** The tag to write pages with. Every value is made inert, and then escaped. */
export const html: Tag = tagWith(inert);

/** Data for a page's script. With no `<` in it, it cannot end its element. */
export function dataBlock(value: unknown): Markup {
  return html`<script type="application/json">${new Markup(JSON.stringify(value).replaceAll("<", "\\u003c"))}</script>`;
}
