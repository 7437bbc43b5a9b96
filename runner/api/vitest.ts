import { afterAll, beforeAll, describe, test } from "vitest";
import { plainDiagnosis } from "../../reports/diagnosis.ts";
import { inert } from "../../reports/look.ts";
import { gaps, heading } from "../../reports/phrases.ts";
import { rules } from "../../suites/index.ts";
import { failsGate, type Result } from "../../suites/model/result.ts";
import type { Watchers } from "../context.ts";
import { type Prepared, prepareRun } from "../prepared.ts";
import type { CheckOptions } from "./check-options.ts";
import { runPrepared, splitOptions, writeOrWarn } from "./run.ts";

/** A run has limits of its own, and one that vitest gave up on would go on in the background. */
const NO_TIMEOUT = 0;

type Fail = (message: string) => never;

/** A failure points at the user's call, not into gskit. */
function failingAt(callSite: { stack?: string }): Fail {
  return (message) => {
    const error = Object.assign(new Error(message), { name: "ShutdownError" });
    throw Object.assign(error, {
      stack: `${error.name}: ${message}${callSite.stack?.replace(/^.*/, "")}`,
    });
  };
}

function declareTarget(target: Prepared, watchers: Watchers, results: Result[], fail: Fail): void {
  let result: Result;
  beforeAll(async () => {
    [result] = (await runPrepared([target], {}, watchers)) as [Result];
    results.push(result);
    if (result.error) fail([result.error.message, ...result.error.details].map(inert).join("\n"));
    if (result.rules.every(({ status }) => status === "skip"))
      fail(`No rule was judged. Untested: ${inert(gaps(result))}`);
  }, NO_TIMEOUT);

  for (const { id } of rules.filter((rule) => target.selection.selected.has(rule.id))) {
    test(id, async ({ skip, annotate, task }) => {
      const rule = result.rules.find((each) => each.id === id);
      const blocker = result.rules.find((each) => each.id === rule?.blockedBy && each.status === "fail");
      if (blocker && task.suite?.tasks.some(({ name, mode }) => name === blocker.id && mode === "skip"))
        fail(`Inconclusive: it cannot be judged while ${blocker.id} fails, and that test is filtered out.`);
      if (!rule || rule.status === "skip") return skip(inert(rule?.summary ?? ""));
      const text = plainDiagnosis(rule, result);
      const context = [heading(result), ...result.notes].map(inert).join("\n");
      if (failsGate(rule, result.strict)) fail(`${text}\n\n${context}`);
      if (rule.status === "inconclusive") fail(`Inconclusive: ${text}\n\n${context}`);
      if (rule.known) return skip(inert(rule.summary));
      if (rule.status === "warn") await annotate(text, "warning");
    });
  }
  if (target.options.knownFailures.length > 0) {
    test("the known failures are up to date", () => {
      if (result.stale?.length) fail(result.stale.map(inert).join("\n"));
    });
  }
}

/** Declares one vitest test for each rule, all from one run. It takes the options of `check`. */
export function testShutdown(given?: CheckOptions, title = "graceful shutdown"): void {
  const callSite = {};
  Error.captureStackTrace(callSite, testShutdown);
  const fail = failingAt(callSite);
  const { options, watchers } = splitOptions(given);

  describe(title, { concurrent: false }, async () => {
    const { targets, outputs } = await prepareRun(options).catch((error) =>
      fail([error.message, ...(error.details ?? [])].join("\n")),
    );
    const results: Result[] = [];
    afterAll(() => (results.length > 0 ? writeOrWarn(outputs, results) : undefined));
    for (const target of targets) {
      const declare = (): void => declareTarget(target, watchers, results, fail);
      if (target.source.id === undefined) declare();
      else describe(target.source.id, declare);
    }
  });
}
