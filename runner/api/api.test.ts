import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "vitest";
import { folderWith } from "../../scripts/testing/folder.ts";
import { FAULTY, REFERENCE } from "../../scripts/testing/gskit.ts";
import { leftoversOf } from "../../scripts/testing/leftovers.ts";
import { lacks } from "../../scripts/testing/needs.ts";
import { check, RunError, summarize, UsageError } from "./index.ts";

test.concurrent("check gives a failure as a result, and takes the stop signal by name", async ({ expect }) => {
  const result = await check({
    command: ["node", FAULTY],
    env: { FAULT: "no-drain" },
    only: "http/in-flight",
    signal: "SIGINT",
  });
  expect([result.verdict, result.target.stopSignal]).toEqual(["fail", "SIGINT"]);
  expect(summarize(result)).toMatch(/When +SIGINT.*server +━+┿.*■ exit 0.*✕ cut/s);
});

test.concurrent("check rejects wrong options, and a target that cannot run", async ({ expect }) => {
  await expect(check({ imgae: "x" })).rejects.toThrow(new UsageError("imgae is not an option. Did you mean image?"));
  await expect(check({ image: "x", grace: 10 })).rejects.toThrow("needs a unit");
  await expect(check({ command: "node -e 0" })).rejects.toBeInstanceOf(RunError);
});

test
  .skipIf(lacks("engine"))
  .concurrent("a cancelled check has removed its containers when it rejects", async ({ expect }) => {
    const controller = new AbortController();
    const onProgress = ({ text }) => text.includes("sent SIGTERM") && controller.abort(new Error("Enough"));
    await expect(check({ image: "gskit-test/reference", signal: controller.signal, onProgress })).rejects.toThrow(
      "Enough",
    );
    expect(await leftoversOf(process.pid)).toEqual([]);
  });

test.concurrent("one call gives vitest a test for each rule", async (context) => {
  const calls = [
    [{ command: ["node", REFERENCE], only: "exit/status,http/download" }, "good"],
    [{ command: ["node", FAULTY], env: { FAULT: "no-drain" }, only: "http/in-flight" }, "bad"],
  ].map((args) => `testShutdown(...${JSON.stringify(args)});`);
  const folder = folderWith(context, {
    "a.test.mjs": [`import { testShutdown } from ${JSON.stringify(resolve("dist/vitest.js"))};`, ...calls].join("\n"),
  });
  const vitest = [
    resolve("node_modules/vitest/vitest.mjs"),
    "run",
    "--root",
    folder,
    "--reporter=json",
    "--outputFile=out.json",
  ];
  await new Promise((done) => execFile(process.execPath, vitest, { cwd: folder }, done));

  const tests = JSON.parse(readFileSync(join(folder, "out.json"), "utf8")).testResults[0].assertionResults;
  context
    .expect(tests.map(({ fullName, status }) => `${fullName} ${status}`))
    .toEqual(["good exit/status passed", "good http/download skipped", "bad http/in-flight failed"]);
  context.expect(tests[2].failureMessages[0]).toMatch(/cut off.*Cause .*Fix .*Again .*a\.test\.mjs:3/s);
});

test("only the vitest entry point loads vitest", ({ expect }) => {
  const loaders = readdirSync("dist").filter(
    (name) => name.endsWith(".js") && readFileSync(join("dist", name), "utf8").includes('from "vitest"'),
  );
  expect(loaders).toEqual(["vitest.js"]);
});
