import { createHash } from "node:crypto";
import { html } from "./html.ts";
import { Markup } from "./markup.ts";
import base from "./styles/base.css?bundle";

export interface Page {
  readonly title: string;
  readonly body: Markup;
  /** Bundled style sheets, which follow the base one. */
  readonly styles?: readonly string[];
  /** A bundled script. The page must make sense without it. */
  readonly script?: string;
}

function sourceOf(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

/** One file that can load nothing and run only its own script. The policy also forbids `style` attributes. */
export function renderPage({ title, body, styles = [], script }: Page): string {
  const style = [base, ...styles].join("");
  const policy = [
    "default-src 'none'",
    `style-src ${sourceOf(style)}`,
    ...(script ? [`script-src ${sourceOf(script)}`] : []),
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  // The empty icon keeps a browser from asking the host for one.
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title}</title>
      <link rel="icon" href="data:,">
      <style>${new Markup(style)}</style>
    </head>
    <body>
      <header class="masthead">
        <svg width="26" height="18" viewBox="0 0 26 18" aria-hidden="true">
          <path d="M2 3h22M2 9h15M2 15h8" stroke="currentColor" stroke-width="3.5" stroke-linecap="round"/>
        </svg>
        <b>gskit</b> <span>Will the next deploy lose work?</span>
        <button type="button" id="theme" aria-pressed="false" hidden>Dark</button>
      </header>
      <main>${body}</main>
      ${script ? html`<script>${new Markup(script)}</script>` : ""}
    </body>
    </html>
  `.text;
}
