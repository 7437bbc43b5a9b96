import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { type Format, formatNames, formats } from "../reports/formats.ts";
import { messageOf, UsageError } from "../suites/model/errors.ts";
import type { Result } from "../suites/model/result.ts";

const STANDARD_OUTPUT = "-";

/** Where each wanted report goes. */
export type Outputs = Readonly<Partial<Record<Format, string | undefined>>>;

/** Tries it, since permissions alone do not show a read-only disk or a name that is too long. */
export function requireWritable(key: string, file: string): void {
  try {
    if (file.endsWith("/") || statSync(file, { throwIfNoEntry: false })?.isDirectory())
      throw new Error("it is a folder");
    if (!existsSync(dirname(file))) throw new Error(`there is no folder ${dirname(file)}`);
    if (!existsSync(file)) {
      closeSync(openSync(file, "wx"));
      rmSync(file);
    } else if (statSync(file).isFile()) closeSync(openSync(file, "a"));
    else accessSync(file, constants.W_OK);
  } catch (error) {
    throw new UsageError(`--${key} cannot write ${file}: ${messageOf(error)}.`);
  }
}

function wanted(outputs: Outputs): [Format, string][] {
  return formatNames.flatMap((format) => (outputs[format] ? [[format, outputs[format]]] : []));
}

/** Refuses, before anything is started, reports that could not be written or would overwrite each other or one of `inputs`. */
export function checkOutputs(outputs: Outputs, inputs: readonly string[] = []): void {
  const empty = formatNames.find((format) => outputs[format]?.trim() === "");
  if (empty) throw new UsageError(`--${empty} needs a value.`);
  const taken = new Map(inputs.filter(Boolean).map((file) => [resolve(file), "is read from"]));
  for (const [format, file] of wanted(outputs)) {
    const place = file === STANDARD_OUTPUT ? "standard output" : resolve(file);
    const clash = place !== "/dev/null" && taken.get(place);
    if (clash)
      throw new UsageError(`--${format} cannot write to ${file === STANDARD_OUTPUT ? place : file}, which ${clash}.`);
    taken.set(place, `--${format} writes to`);
    if (file !== STANDARD_OUTPUT) requireWritable(format, file);
  }
}

/** An earlier run's pass must not be taken for that of a run that is cut short. */
export function clearOutputs(outputs: Outputs): void {
  for (const [, file] of wanted(outputs))
    if (file !== STANDARD_OUTPUT && lstatSync(file, { throwIfNoEntry: false })?.isFile()) truncateSync(file);
}

export function usesStandardOutput(outputs: Outputs): boolean {
  return wanted(outputs).some(([, file]) => file === STANDARD_OUTPUT || file === "/dev/stdout");
}

/** Writes every report that it can. Returns what went wrong, which is no reason to change a verdict. */
export async function writeOutputs(outputs: Outputs, results: readonly Result[]): Promise<string[]> {
  const problems: string[] = [];
  for (const [format, file] of wanted(outputs)) {
    try {
      const text = (await formats[format]())(results);
      if (file === STANDARD_OUTPUT) process.stdout.write(text);
      else writeFileSync(file, text);
    } catch (error) {
      problems.push(`Could not write ${file}: ${messageOf(error)}.`);
    }
  }
  return problems;
}
