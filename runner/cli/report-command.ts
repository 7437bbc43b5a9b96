import { checkOutputs, type Outputs } from "../outputs.ts";
import { readSaved } from "../saved.ts";
import { publish, showSummary } from "./publish.ts";

export async function runReport(files: readonly string[], outputs: Outputs): Promise<number> {
  checkOutputs(outputs, files);
  const results = readSaved(files);
  for (const result of results) showSummary(result, outputs);
  return publish(results, outputs);
}
