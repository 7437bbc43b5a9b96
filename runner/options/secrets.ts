import { environmentOf } from "./parse.ts";
import type { Options } from "./table.ts";

export type Redact = (text: string) => string;

export const MASK = "***";
const SECRET_NAME = /secret|token|pass|pwd|key|credential|auth|cookie|session|signature|private|salt|dsn|jwt|bearer/i;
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

/** Secrets inside a URL, a query, a command line or JSON. */
function embeddedIn(text: string): string[] {
  const passwords = [...text.matchAll(/:\/\/[^\s:/@]*:([^\s@]+)@/g)].map(([, password = ""]) => password);
  const pairs = [...text.matchAll(/(?<![\w-])([\w-]+)=([^\s&;]+)/g), ...text.matchAll(/"([\w-]+)"\s*:\s*"([^"]+)"/g)];
  return [...passwords, ...pairs.flatMap(([, name = "", value = ""]) => (SECRET_NAME.test(name) ? [value] : []))];
}

function isSecretVariable([name, value]: [string, string]): boolean {
  return (SECRET_NAME.test(name) && !/^(true|false|none|null)$/i.test(value)) || looksRandom(value);
}

/** Masks the secrets among the options, wherever they turn up. */
export function redactorFor(options: Options): Redact {
  const given = Object.entries(environmentOf(options));
  // A local process inherits gskit's environment, and may log it.
  const inherited = options.image ? [] : (Object.entries(process.env) as [string, string][]);
  const routes = Object.values(options).flatMap((value) => (value as { path?: string } | undefined)?.path ?? []);
  const secrets = [
    ...given.filter(isSecretVariable).map(([, value]) => value),
    ...inherited
      .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= 8 && !value.startsWith("/"))
      .map(([, value]) => value),
    ...options.header.filter(([name]) => !PUBLIC_HEADERS.includes(name)).map(([, value]) => value),
    ...[
      ...[...given, ...inherited].map(([, value]) => value),
      ...routes,
      options.ready ?? "",
      ...options.command,
      ...options.wsMessage,
      options.body?.toString("utf8", 0, 4096) ?? "",
    ].flatMap(embeddedIn),
    ...options.wsMessage.flatMap((message) => [message, ...(message.match(/(?<=:\s*")[^"]{8,}/g) ?? [])]),
    // Browsers cannot set headers on a WebSocket, so logins ride in a subprotocol.
    ...options.wsProtocol
      .filter((name) => SECRET_NAME.test(name) || looksRandom(name))
      .flatMap((name) => [name, name.replace(/^[^.]*\./, "")]),
  ];
  const pieces = [...new Set(secrets.flatMap(piecesOf))]
    .filter(({ length }) => length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  return (text) => pieces.reduce((masked, piece) => masked.replaceAll(piece, MASK), text);
}
