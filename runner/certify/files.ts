import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { renderBadge } from "../../reports/badge.ts";
import type { Certificate } from "../../suites/model/certificate.ts";
import { messageOf, UsageError } from "../../suites/model/errors.ts";
import { requireWritable } from "../outputs.ts";
import type { Adapter } from "./adapter.ts";

/** The path of each adapter's two files, without the ending. It has no version in it, so that a link to a badge lasts. */
export function reserveFiles(adapters: readonly Adapter[], folder: string): string[] {
  const stems = adapters.map(({ framework, variant = "" }) =>
    join(
      folder,
      `${framework} ${variant}`
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "adapter",
    ),
  );
  const twice = stems.find((stem, index) => stems.indexOf(stem) !== index);
  if (twice)
    throw new UsageError(
      `Two adapters would both be certified in ${twice}.json. Give them different framework names, or certify them apart.`,
    );
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`--out cannot make ${folder}: ${messageOf(error)}.`);
  }
  for (const stem of stems) for (const ending of ["json", "svg"]) requireWritable("out", `${stem}.${ending}`);
  for (const stem of stems) for (const ending of ["json", "svg"]) rmSync(`${stem}.${ending}`, { force: true });
  return stems;
}

/** A failure is written too, so that an earlier certificate does not outlive it. */
export function writeCertificate(stem: string, certificate: Certificate): void {
  writeFileSync(`${stem}.json`, `${JSON.stringify(certificate, undefined, 2)}\n`);
  writeFileSync(`${stem}.svg`, renderBadge(certificate));
}
