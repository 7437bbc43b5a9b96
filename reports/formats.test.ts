import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { folderWith, windowsText } from "../scripts/testing/folder.ts";
import { FAULTY, gskit, REFERENCE } from "../scripts/testing/gskit.ts";
import { merge, unmerge } from "../suites/model/merged.ts";
import { renderAnnotations } from "./annotations.ts";
import { renderJunit } from "./junit.ts";
import { renderMarkdown } from "./markdown.ts";

const NO_ENGINE = { DOCKER_HOST: "unix:///nowhere" };
const ACTIVE = /[^\P{Cc}\n]|\p{Bidi_Control}|##\[|^\s*::/mu;

function tagsOfXml(text) {
  const tags = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => tags.push({ tag: name, ...attributes }));
  parser.write(text).close();
  return tags;
}

function tagsOfMarkdown(text) {
  const parser = new MarkdownIt({ html: true, linkify: true });
  // GitHub and GitLab link no bare domain.
  parser.linkify.set({ fuzzyLink: false });
  return [...parser.render(text).matchAll(/<(\w+)/g)].map(([, name]) => name);
}

const resultWith = (text, more = {}) => ({
  schemaVersion: 1,
  verdict: "fail",
  target: {
    kind: "process",
    name: `x${text}`,
    profile: "docker",
    stopSignal: "SIGTERM",
    receivers: "first",
    graceMs: 1,
    routingLagMs: 0,
    secondSignal: "kills",
    dependencies: [],
  },
  rules: [
    {
      id: "a/b",
      status: "fail",
      summary: text,
      advice: { id: "c", cause: text, fix: text },
      reproduce: text,
      evidence: [{ run: 0, event: 0 }],
    },
  ],
  stale: [text],
  found: [text],
  untested: [text],
  notes: [text],
  durationMs: 1,
  runs: [{ scenario: text, events: [{ type: "log", stream: "stdout", at: 0, text }] }],
  ...more,
});

test("no text changes the structure of a report", () => {
  const unit = fc.constantFrom(
    ..."<>&\"'`|*_[]()!#\\-~\n\r\0 a",
    "```",
    "]]>",
    "</details>",
    "\x1b[2J",
    "\ud800",
    "\uffff",
    "::error::",
    "http://a.test",
    "www.a.com",
    "a@b.com",
    "%0A",
  );
  const shapes = (text) => {
    const results = [resultWith(text), resultWith(text, { error: { message: text, details: [text] }, rules: [] })];
    return [
      tagsOfXml(renderJunit(results)).map(({ tag }) => tag),
      tagsOfMarkdown(renderMarkdown(results)),
      renderAnnotations(results).split(/[\r\n]/).length,
    ];
  };
  const plain = shapes("plain");
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => void expect(shapes(text)).toEqual(plain)),
    { seed: 5, numRuns: 300 },
  );
});

test("JUnit has a case that does not pass whenever the gate does not", () => {
  const totals = (more) => tagsOfXml(renderJunit([resultWith("x", { stale: [], ...more })]))[0];
  const only = (status, extra) => [{ id: "a/b", status, summary: "", ...extra }];
  expect(totals({ verdict: "inconclusive", rules: only("inconclusive") })).toMatchObject({
    errors: "1",
    failures: "0",
  });
  expect(totals({ verdict: "inconclusive", rules: only("skip") })).toMatchObject({ errors: "1" });
  expect(totals({ strict: true, rules: only("warn") })).toMatchObject({ failures: "1" });
  expect(totals({ stale: ["It now passes."], rules: only("pass") })).toMatchObject({ failures: "1" });
  expect(totals({ verdict: "pass", strict: true, rules: only("warn", { known: { reason: "" } }) })).toMatchObject({
    errors: "0",
    failures: "0",
  });
});

test("merged results come apart as they went in", () => {
  const results = ["a", "b", "c"].map((text) => resultWith(text));
  expect(merge(results).rules.map(({ evidence }) => evidence[0].run)).toEqual([0, 1, 2]);
  expect(unmerge(merge(results))).toEqual(results);
});

test.concurrent("a hostile target gives valid, inert reports, and the same ones again with no engine", async (context) => {
  const { expect } = context;
  const folder = folderWith(context);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const reports = (stem) =>
    ["json", "junit", "html", "markdown"].flatMap((format) => [`--${format}`, `${stem}.${format}`]);
  const command = ["--", "node", resolve("scripts/testing/fixtures/hostile.cjs")];
  const flags = [
    "--only",
    "websocket,cleanup/logged",
    "--ws",
    "/<b>",
    "--cleanup-log",
    "script",
    "--cleanup-log",
    "never",
  ];
  const run = await gskit(
    ["test", ...flags, ...reports("a"), ...command],
    { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: "summary" },
    folder,
  );

  expect(run.code, run.stderr).toBe(1);
  const [commands, summary] = [run.stdout.match(/^::\w+/gm), run.stdout.replace(/^::.*\n/gm, "")];
  expect([commands, summary]).toEqual([["::warning", "::error"], expect.stringMatching(/code 4000.*log: <\/script>/s)]);
  for (const text of [summary, run.stderr, read("a.json"), read("a.junit"), read("a.markdown")])
    expect(text).not.toMatch(ACTIVE);
  expect(tagsOfXml(read("a.junit")).filter(({ tag }) => tag === "failure")).toHaveLength(1);
  expect(tagsOfMarkdown(read("summary")).filter((tag) => ["a", "img", "script", "b"].includes(tag))).toEqual([]);
  expect(read("a.html")).not.toContain("<img");
  const validate = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync("docs/schemas/result.json", "utf8")),
  );
  expect(validate(JSON.parse(read("a.json"))), JSON.stringify(validate.errors)).toBe(true);

  const again = await gskit(["report", "a.json", ...reports("b")], NO_ENGINE, folder);
  expect([again.code, again.stdout]).toEqual([1, summary]);
  for (const format of ["json", "junit", "html", "markdown"]) expect(read(`b.${format}`)).toBe(read(`a.${format}`));
});

test.concurrent("shards split the targets, and their merged report misses none", async (context) => {
  const { expect } = context;
  const known = [{ rule: "http/in-flight", reason: "Old", expires: "2999-01-01" }];
  const targets = {
    a: {},
    b: {},
    c: { command: ["node", FAULTY], env: { FAULT: "no-drain" }, "known-failures": known },
  };
  const folder = folderWith(context, {
    "gskit.json": JSON.stringify({ command: ["node", REFERENCE], only: "http/in-flight,exit/status", targets }),
  });
  const shards = await Promise.all(
    [1, 2].map((index) => gskit(["test", "--shard", `${index}/2`, "--json", `${index}.json`], {}, folder)),
  );
  expect(shards.map(({ code }) => code)).toEqual([0, 0]);
  expect(shards[0].stdout).toMatch(/Known until 2999-01-01: Old.*1 rule that http\/in-flight blocks/s);

  const merged = await gskit(["report", "1.json", "2.json", "--json", "-"], NO_ENGINE, folder);
  expect([merged.code, JSON.parse(merged.stdout).targets.map(({ target }) => target.id)]).toEqual([0, ["a", "c", "b"]]);
  const partial = await gskit(["report", "1.json"], NO_ENGINE, folder);
  expect([partial.code, partial.stdout]).toEqual([4, expect.stringContaining("No result was given for shard 2/2")]);
});

test.concurrent.for([
  [windowsText(JSON.stringify(resultWith("x"), undefined, 1)), 1, ""],
  ["", 2, "is empty"],
  ['{"schemaVersion": 1, "verd', 2, "cut short"],
  ['{"schemaVersion": 2}', 2, "newer gskit"],
  [JSON.stringify(resultWith("x", { durationMs: "<b>" })), 2, "/durationMs must be number"],
])("saved result %# exits with the right code", async ([text, code, words], context) => {
  const finished = await gskit(["report", "r.json"], NO_ENGINE, folderWith(context, { "r.json": text }));
  context.expect([finished.code, finished.stderr]).toEqual([code, context.expect.stringContaining(words)]);
});

test.concurrent.for([
  [["--html", "missing/report.html"], "there is no folder missing"],
  [["--junit", "."], "it is a folder"],
  [["--markdown", "/proc/report.md"], "cannot write /proc/report.md"],
  [["--json", "a", "--html", "./a"], "which --json writes to"],
  [["--json", "-", "--junit", "-"], "standard output, which --json writes to"],
])("%j is refused before the target starts", async ([flags, words], context) => {
  const { code, stderr } = await gskit(["test", ...flags, "--", "node", REFERENCE], {}, folderWith(context));
  context.expect([code, stderr.trim().split("\n")]).toEqual([2, [context.expect.stringContaining(words)]]);
});

test
  .skipIf(process.platform !== "linux")
  .concurrent("a full disk does not change the exit code", async ({ expect }) => {
    const { code, stderr } = await gskit([
      "test",
      "--only",
      "exit/status",
      "--junit",
      "/dev/full",
      "--",
      "node",
      REFERENCE,
    ]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("Could not write /dev/full")]);
  });
