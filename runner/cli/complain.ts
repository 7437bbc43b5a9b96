import { inert } from "../../reports/look.ts";
import { capitalise } from "../../suites/model/words.ts";

/** A message that starts with the name of a file keeps its case. */
export function complain(message: string, details: readonly string[] = []): void {
  process.stderr.write(
    `gskit: ${[/^\S+\.\w+[,: ]/.test(message) ? message : capitalise(message), ...details].map(inert).join("\n")}\n`,
  );
}
