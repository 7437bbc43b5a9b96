import { type Certificate, type CertifiedRule, nameOfCertified } from "../suites/model/certificate.ts";
import type { Result } from "../suites/model/result.ts";
import { count } from "../suites/model/words.ts";
import { paletteOf } from "./layout.ts";
import { inert, type Look } from "./look.ts";

export type Certified = Result & { readonly certificate: Certificate };

export interface Matrix {
  /** The rules that any adapter was held to, in the order of the contract. */
  readonly ids: readonly string[];
  readonly rows: readonly Certified[];
  readonly title: string;
}

export const SIGNS = { pass: "✓", warn: "!", fail: "✗", inconclusive: "?", skip: "-" } as const;
export const KEY = "✓ passes, ! warns, ✗ fails, ? is inconclusive, - is blocked by a failure. A blank was not claimed.";
const COLOURS = { pass: "green", warn: "yellow", fail: "red", inconclusive: "magenta", skip: "dim" } as const;

/** Undefined unless all of the results are from `gskit certify`. */
export function matrixOf(results: readonly Result[]): Matrix | undefined {
  const rows = results.filter((result): result is Certified => result.certificate !== undefined);
  if (rows.length === 0 || rows.length < results.length) return undefined;
  const claimed = new Set(rows.flatMap(({ certificate }) => certificate.rules.map(({ id }) => id)));
  const ids = [...new Set(rows.flatMap(({ rules }) => rules.map(({ id }) => id)))].filter((id) => claimed.has(id));
  const certified = rows.filter(({ certificate }) => certificate.certified).length;
  return {
    ids,
    rows,
    title: `${certified} of ${count(rows.length, "adapter")} certified under contract version ${rows[0]?.certificate.contractVersion}`,
  };
}

export function cellOf({ certificate }: Certified, id: string): CertifiedRule | undefined {
  return certificate.rules.find((rule) => rule.id === id);
}

export function outcomeOf({ certificate, error }: Certified): string {
  return error ? "could not run" : certificate.certified ? "certified" : "not certified";
}

export function renderMatrix({ ids, rows, title }: Matrix, look: Look): string {
  const colours = paletteOf(look);
  const names = rows.map(({ certificate }) => inert(nameOfCertified(certificate)));
  const width = Math.max(...names.map(({ length }) => length));
  // Each heading stands on its own line, above its column, so that the matrix stays narrow.
  const headings = ids.map(
    (id, index) => `${" ".repeat(width + 2)}${colours.dim(`${"│ ".repeat(index)}┌`)} ${inert(id)}`,
  );
  const lines = rows.map((row, index) => {
    const cells = ids
      .map((id) => cellOf(row, id)?.status)
      .map((status) => (status ? colours[COLOURS[status]](SIGNS[status]) : " "));
    return `${names[index]?.padEnd(width)}  ${cells.join(" ")}  ${outcomeOf(row)}`;
  });
  return ["", ...headings, ...lines, "", colours.dim(KEY), colours.bold(title), ""].join("\n");
}
