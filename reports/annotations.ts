import { titleOf } from "../suites/model/merged.ts";
import { failsGate, type Result } from "../suites/model/result.ts";
import { plainDiagnosis } from "./diagnosis.ts";
import { inert } from "./look.ts";
import { gaps } from "./phrases.ts";

function annotation(level: "error" | "warning", title: string, lines: readonly string[]): string {
  const property = inert(title).replace(/[%:,]/g, encodeURIComponent);
  return `::${level} title=${property}::${lines.map(inert).join("\n").replace(/[%\n]/g, encodeURIComponent)}\n`;
}

/** GitHub Actions' workflow commands, one for each thing that needs attention. */
export function renderAnnotations(results: readonly Result[]): string {
  return results
    .flatMap((result) => {
      const { error, rules, strict, stale = [] } = result;
      const title = (what: string): string => `gskit ${what} (${titleOf(result)})`;
      return [
        ...(error ? [annotation("error", title("could not run"), [error.message, ...error.details])] : []),
        ...(result.verdict !== "pass" && !error && rules.every(({ status }) => status === "skip")
          ? [annotation("error", title("judged no rule"), [`Untested: ${gaps(result)}`])]
          : []),
        ...stale.map((problem) => annotation("error", title("known failures"), [problem])),
        ...rules
          .filter(({ status }) => status !== "pass" && status !== "skip")
          .map((rule) =>
            annotation(
              failsGate(rule, strict) || rule.status === "inconclusive" ? "error" : "warning",
              title(rule.id),
              plainDiagnosis(rule, result).split("\n"),
            ),
          ),
      ];
    })
    .join("");
}
