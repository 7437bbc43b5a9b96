import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { readStacks } from "../../scripts/build/fixes.ts";
import { folderWith, windowsText } from "../../scripts/testing/folder.ts";
import { FAULTY, gskit, testWith } from "../../scripts/testing/gskit.ts";
import { lacks } from "../../scripts/testing/needs.ts";
import { rules } from "../../suites/index.ts";
import { recognise } from "../stacks.ts";
import { readAdapters } from "./adapter.ts";

const HEAD = "framework: Demo\nversion: 1.10\n";

test("a manifest's variants add to its keys", (context) => {
  const text = `${HEAD}protocols: SSE, http\nenv: {A: 1}\nvariants:\n  stock: {env: {B: 2}, notes: {sse/end: No hook}}\n  hardened:\n`;
  const folder = folderWith(context, { "adapter.yaml": windowsText(text) });
  expect(readAdapters(folder)).toMatchObject([
    {
      version: "1.10",
      variant: "stock",
      claims: ["http", "sse"],
      notes: { "sse/end": "No hook" },
      launch: { build: folder, env: ["A=1", "B=2"] },
    },
    { variant: "hardened", launch: { env: ["A=1"] } },
  ]);
});

test.for([
  [`${HEAD}protocols: [http, websockets]`, /line 3: protocols takes .* Did you mean websocket/],
  [`${HEAD}protocols: [sse]`, "line 3: protocols needs http or grpc"],
  [`${HEAD}protocols: [http]\nknown-failures: []`, "line 4: known-failures is not an option"],
  [`${HEAD}protocols: [http]\nvariants:\n  a:\n    grace: 1m`, "line 6: variants.a.grace is not an option here"],
  ["framework: Demo\nprotocols: [http]", "needs a version"],
])("manifest %# is refused", ([text, words], context) => {
  expect(() => readAdapters(folderWith(context, { "adapter.yaml": text }))).toThrow(words);
});

test.skipIf(lacks("compose"))(
  "many adapters give one matrix, whatever becomes of each",
  { timeout: 180_000 },
  async (context) => {
    const folder = folderWith(context, {
      "broken/adapter.yaml": "framework: Broken\nversion: 1\nprotocols: [http]",
      "broken/Dockerfile": "FROM gskit-test/reference\nRUN exit 1",
      "demo/adapter.yaml": `${HEAD}protocols: [http, websocket]\nvariants:\n  stock: {env: {FAULT: no-close-frame}, notes: {websocket/close-frame: It has no hook}}\n  hardened: {env: {FAULT: error-status}}`,
      "demo/Dockerfile": "FROM gskit-test/faulty",
      // It must not count.
      "gskit.yaml": "rules: {websocket: off}",
    });
    const { code, stdout, stderr } = await gskit(
      ["certify", "broken", "demo", "--out", "out", "--markdown", "m.md", "--html", "m.html"],
      {},
      folder,
    );
    const read = (name) => readFileSync(join(folder, name), "utf8");
    expect([code, stdout], stderr).toEqual([
      1,
      expect.stringMatching(
        /Broken 1 +could not run\nDemo 1.10 \(stock\) .*✗.* not certified\nDemo 1.10 \(hardened\) .*!.* {2}certified/,
      ),
    ]);
    expect(read("m.md")).toContain("| Demo 1.10 (stock) | ✗ websocket/close-frame | It has no hook |");

    const certificate = JSON.parse(read("out/demo-hardened.json"));
    expect(new Ajv().validate(JSON.parse(readFileSync("docs/schemas/certificate.json", "utf8")), certificate)).toBe(
      true,
    );
    expect(certificate).toMatchObject({
      certified: true,
      contractVersion: 1,
      repetitions: 3,
      chaos: { runs: 12 },
      imageDigest: expect.stringMatching(/^sha256:/),
    });
    new SaxesParser().write(read("out/demo-hardened.svg")).close();
    expect([read("out/demo-hardened.svg"), read("out/demo-stock.svg")]).toEqual([
      expect.stringContaining("v1: HTTP · WebSocket"),
      expect.stringContaining("not certified"),
    ]);

    const page = read("m.html");
    const links = [...page.matchAll(/<td><a href="#([^"]+)"/g)].map(([, fragment]) => fragment);
    expect([links.length, links.filter((fragment) => !page.includes(`id="${fragment}"`))]).toEqual([24, []]);
  },
);

test
  .skipIf(lacks("engine"))
  .concurrent("a route that is not as the protocol says does not certify", async (context) => {
    const flags = ["--image", "gskit-test/faulty", "--env", "FAULT=needs-login", "--protocols", "http", "--json", "-"];
    const { code, stdout } = await gskit(["certify", ...flags], {}, folderWith(context));
    context.expect([code, JSON.parse(stdout).certificate.certified]).toEqual([3, false]);
  });

const stacks = readStacks("targets/adapters");

test("every adapter marks lines for rules that exist, and can be recognised", () => {
  expect(stacks.length).toBeGreaterThanOrEqual(13);
  for (const { framework, regions, recognise: signs } of stacks) {
    expect([regions.length > 0, signs.length > 0], framework).toEqual([true, true]);
    expect(
      rules.map(({ id }) => id),
      framework,
    ).toEqual(expect.arrayContaining(regions.flatMap((region) => region.rules)));
  }
});

test("an unknown stack gets no code", () => {
  expect(
    recognise(stacks, ["process: /usr/bin/ruby puma", "header: content-type: text/html", "body: Not Found"]),
  ).toBeUndefined();
});

test.concurrent("a failure in a known stack shows the lines of its hardened adapter", async ({ expect }) => {
  const { rule, stderr } = await testWith([
    "--only",
    "http/in-flight",
    "--env",
    "FAULT=no-drain",
    "--",
    "node",
    FAULTY,
  ]);
  const { file, code } = rule("http/in-flight").testedFix;
  const [line] = code.split("\n");
  expect([readFileSync(file, "utf8"), stderr]).toEqual([expect.stringContaining(line), expect.stringContaining(line)]);
});
