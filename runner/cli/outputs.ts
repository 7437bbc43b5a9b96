import { accessSync, constants, existsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RunError, UsageError } from "../../suites/model/errors.ts";

export const STANDARD_OUTPUT = "-";

export function requireWritable(key: string, file: string): void {
  const existing = existsSync(file) ? file : dirname(file);
  try {
    if (!existsSync(existing)) throw new Error(`there is no folder ${existing}`);
    const isFolder = statSync(existing).isDirectory();
    if (file.endsWith("/") || isFolder === (existing === file))
      throw new Error(isFolder ? "it is a folder" : `${existing} is not a folder`);
    accessSync(existing, constants.W_OK);
  } catch (error) {
    throw new UsageError(`--${key} cannot write ${file}: ${messageOf(error)}.`);
  }
}

export function writeReport(file: string, text: string): void {
  try {
    if (file === STANDARD_OUTPUT) process.stdout.write(text);
    else writeFileSync(file, text);
  } catch (error) {
    throw new RunError(`Could not write ${file}: ${messageOf(error)}.`);
  }
}
