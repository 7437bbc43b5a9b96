import { unescape as unescapeUrl } from "node:querystring";
import { isLocal } from "./contradictions.ts";

import type { Options } from "./table.ts";

export type Redact = (text: string) => string;

export const MASK = "***";
const SECRET_NAME =
  /secret|token|pass|pwd|(?<![a-z])(pw|pin)(?![a-z])|licen[cs]e|webhook|key|credential|auth|cookie|session|signature|private|salt|dsn|jwt|bearer/i;
/** Names such as SESSION_STORE and PASSWORD_FILE are about a secret, and hold none. */
const SETTING_NAME =
  /[_-](file|dir|host|port|store|driver|backend|type|method|mode|ttl|timeout|lifetime|enabled|prefix)$/i;
/** As redis-cli, mysql and curl take a password. */
const SHORT_FLAG = /(?<=\s)(?:-a\s+|-p(?=[^\s\d])|(?:-u|--user)[ =]?["']?[^\s:"']+:(?!\/))["']?([^\s"'-][^\s"']*)/g;
const PUBLIC_HEADERS = ["host", "origin", "accept", "content-type", "user-agent", "sec-websocket-protocol"];
/** Masking anything shorter would garble the report, and give the value away by its gaps. */
const SHORTEST = 4;

/** Whatever its name, a long value that is not plainly a word, a number or a path may be a key. */
function looksRandom(value: string): boolean {
  return value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value) && !/^[/.-]|\s/.test(value);
}

/** The value, and the parts of it that a server might log alone. */
function piecesOf(secret: string): string[] {
  const parts = secret.split(/[\s;]+/).flatMap((part) => [part, part.slice(part.indexOf("=") + 1)]);
  const basic = /^basic\s+(\S+)/i.exec(secret)?.[1];
  const password = basic
    ? [
        Buffer.from(basic, "base64")
          .toString()
          .replace(/^[^:]*:/, ""),
      ]
    : [];
  return [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    ...parts.filter(({ length }) => length >= 8),
    ...password,
  ];
}

function isSecretlyNamed(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && !SETTING_NAME.test(name) && !/^(true|false|none|null)$|^\{\{[^}]*\}\}$/i.test(value);
}

/** Secrets inside a URL, a query, a command line or JSON. */
function embeddedIn(text: string): string[] {
  const passwords = [...text.matchAll(/:\/\/[^\s:/@]*:([^\s@]+)@/g)].map(([, password = ""]) => password);
  const pairs = [
    /(?<![\w-])([\w-]+)=["']?([^\s&;"']+)/g,
    /"([\w-]+)"\s*:\s*"([^"]+)"/g,
    /(?:^|\s)(--[\w-]+)\s+["']?([^\s"'-][^\s"']*)/g,
    /^[ \t]*([\w.-]+)(?::|[ \t]+=)?[ \t]+["']?([^\s"']+)["']?[ \t]*$/gm,
  ].flatMap((form) => [...text.matchAll(form)]);
  const shortFlags = [...text.matchAll(SHORT_FLAG)].map(([, password = ""]) => password);
  return [
    ...passwords,
    ...passwords.map(unescapeUrl),
    ...shortFlags,
    ...pairs.flatMap(([, name = "", value = ""]) => (isSecretlyNamed(name, value) ? [value] : [])),
  ];
}

/** The secrets of one run. More come to light as it goes, in a Compose file or from a login. */
export class Secrets {
  readonly #known = new Set<string>();
  #pieces: string[] = [];

  readonly redact: Redact = (text) => this.#pieces.reduce((masked, piece) => masked.replaceAll(piece, MASK), text);

  get all(): readonly string[] {
    return this.#pieces;
  }

  add(secrets: readonly string[]): void {
    for (const piece of secrets.flatMap(piecesOf)) if (piece.length >= SHORTEST) this.#known.add(piece);
    this.#pieces = [...this.#known].sort((a, b) => b.length - a.length);
  }

  addVariables(variables: Iterable<readonly [string, string]>): void {
    this.add(
      [...variables].flatMap(([name, value]) => [
        ...(isSecretlyNamed(name, value) || looksRandom(value) ? [value] : []),
        ...embeddedIn(value),
      ]),
    );
  }

  addOptions(options: Options): void {
    const { dependencies, setup, jobStart, jobBegan, jobFinished } = options;
    const launched = [options, ...dependencies];
    this.addVariables([...launched.flatMap((each) => [...each.envFile.flat(), ...each.env]), ...options.buildArg]);
    const steps = [...setup.map(({ step }) => step), jobStart, jobBegan, jobFinished];
    // What runs on this machine inherits gskit's environment, and may log it.
    const inherits = isLocal(options) || steps.some((step) => step?.kind === "run");
    const inherited = inherits ? (Object.entries(process.env) as [string, string][]) : [];
    const texts = [
      ...inherited.map(([, value]) => value),
      ...Object.values(options).flatMap((value) => (value as { path?: string } | undefined)?.path ?? []),
      ...steps.flatMap((step) => Object.values(step ?? {}).map(String)),
      ...launched.map(({ command = [], entrypoint = [] }) => [...entrypoint, ...command].join(" ")),
      ...dependencies.map(({ readyCommand = "" }) => readyCommand),
      ...options.wsMessage,
      options.ready ?? "",
      options.body?.toString("utf8", 0, 4096) ?? "",
    ];
    this.add([
      ...texts.flatMap(embeddedIn),
      ...inherited.flatMap(([name, value]) =>
        SECRET_NAME.test(name) && value.length >= 8 && !value.startsWith("/") ? [value] : [],
      ),
      // A placeholder is no secret. What it stands for is added when that is known.
      ...options.header.flatMap(([name, value]) =>
        PUBLIC_HEADERS.includes(name) || value.includes("{{") ? [] : [value],
      ),
      ...options.wsMessage.flatMap((message) => [message, ...(message.match(/(?<=:\s*")[^"]{8,}/g) ?? [])]),
      // Browsers cannot set headers on a WebSocket, so logins ride in a subprotocol.
      ...options.wsProtocol
        .filter((name) => SECRET_NAME.test(name) || looksRandom(name))
        .flatMap((name) => [name, name.replace(/^[^.]*\./, "")]),
    ]);
  }
}

export function isSecretVariable(name: string, value: string): boolean {
  return isSecretlyNamed(name, value) || looksRandom(value) || embeddedIn(value).length > 0;
}
