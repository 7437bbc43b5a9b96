import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../scripts/testing/folder.ts";
import { manifestOf } from "../scripts/testing/manifests.ts";
import { GskitError } from "../suites/model/errors.ts";
import { refuseUnreadable } from "../targets/drivers/compose/limits.ts";
import { expand, quantity } from "../targets/drivers/kubernetes/environment.ts";
import { readWorkload } from "../targets/drivers/kubernetes/manifest.ts";
import { parseListeners } from "../targets/drivers/listeners.ts";
import { parseProcessTable } from "../targets/drivers/process-table.ts";
import { signalName } from "../targets/drivers/signals.ts";
import { readAdapters } from "./certify/adapter.ts";
import { readReplay } from "./chaos/replay-file.ts";
import { readConfigFile } from "./options/config-file.ts";
import { parseEnvFile } from "./options/env-file.ts";
import { substitute } from "./options/substitute.ts";
import { optionTable } from "./options/table.ts";
import { readSaved } from "./saved.ts";

const SCRAPS = [
  ..."{}[]:,-#&*!|>'\"\\$()=/ \n\t\r019.ex\0\ufeff",
  "null",
  "__proto__",
  "---\n",
  "1e999",
  "${",
  "&a ",
  "*a",
];
const scrap = fc.string({ unit: fc.constantFrom(...SCRAPS), maxLength: 6 });

/** A sound input, with a few stretches replaced. */
const spoilt = (sound) =>
  fc
    .array(fc.tuple(fc.nat(sound.length), fc.nat(12), scrap), { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sound));

function fuzz(inputs, parse, numRuns = 500) {
  const property = fc.property(inputs, (text) => {
    try {
      parse(text);
    } catch (error) {
      expect(error).toBeInstanceOf(GskitError);
    }
  });
  fc.assert(property, { seed: 1, numRuns });
}

test.for([
  ["an env file", "A=1\nexport B='two'\nC=\"th\\nree\" # note\n", (text) => parseEnvFile(text, ".env")],
  ["a substitution", `a $$ $A \${B:-c} \${A:?e}`, (text) => substitute(text, { A: "1" }, () => {})],
  ["a manifest", manifestOf(), (text) => readWorkload(text, "deploy.yaml", {})],
  ["a pod's variable", "$(A) $$(B)", (text) => expand(text, new Map([["A", "1"]]))],
  ["a quantity", "1.5Gi", quantity],
  ["a signal", "SIGRTMIN+3", signalName],
  [
    "a process table",
    "1 0 Ss 10 4002 sh -c x\n2 1 R 20 0 node\n3 2 S 1 0 y",
    (text) => parseProcessTable(text.split("\n"), 1),
  ],
  [
    "a socket table",
    "0: 0100007F:0BB8 00000000:0000 0A 00000000:00000000 00:00000000 00000000 0 0 123 1",
    parseListeners,
  ],
])("%s is read or refused, however it is spoilt", ([, sound, parse]) => {
  parse(sound);
  fuzz(spoilt(sound), parse);
});

test.for([
  ["gskit.yaml", "image: a\nenv: &e {A: 1}\ntargets:\n  b: {env: *e, slow: [/x]}\n", readConfigFile],
  [
    "adapter.yaml",
    "framework: A\nversion: 1\nprotocols: [http]\nvariants:\n  a: {env: {A: 1}, notes: {sse/end: x}}\n",
    readAdapters,
  ],
  ["result.json", '{"schemaVersion":1,"results":[{"rules":[],"runs":[]}]}', (file) => readSaved([file])],
  ["replay.json", '{"replayVersion":1,"seed":1,"plan":{"clients":[{"count":1}],"faults":[]}}', readReplay],
])("so is %s", ([name, sound, read], context) => {
  const file = join(folderWith(context), name);
  fuzz(
    spoilt(sound),
    (text) => {
      writeFileSync(file, text);
      read(file);
    },
    300,
  );
});

test("so is the value of every option", () => {
  const values = fc.oneof(
    scrap,
    ...["1m 30s", "POST /a?b=c", "A: b", "a:/b:ro", "1/2", "2027-01-01", "1.5g"].map(spoilt),
  );
  for (const { parse } of Object.values(optionTable)) if (parse) fuzz(values, parse, 100);
});

test.for([
  [
    "an alias bomb",
    [..."abcdefghij"]
      .map((name, at, all) => `${name}: &${name} [${Array(9).fill(at ? `*${all[at - 1]}` : "x")}]`)
      .join("\n"),
    /alias/i,
  ],
  [
    "a bomb with empty leaves",
    [..."abcdefghij"]
      .map((name, at, all) => `${name}: &${name} [${at ? Array(9).fill(`*${all[at - 1]}`) : ""}]`)
      .join("\n"),
    /expand to over 16 MB/,
  ],
  ["a large text, many times", `a: &a ${"x".repeat(100_000)}\nb: [${Array(999).fill("*a")}]`, /expand to over 16 MB/],
  ["an alias inside its anchor", "a: &a [*a]", /expand to over 16 MB/],
  ["a crowd of aliases", `a: &a x\nb: [${Array(2001).fill("*a")}]`, /over 2,000 aliases/],
  ["a crowd of empty maps", `a: [${"{},".repeat(200_000)}]`, /over 500,000 tokens/],
  ["deep brackets", `a: ${"[".repeat(100_000)}`, /nested over 50 deep/],
  ["deep maps in brackets", `a: ${"{a: ".repeat(100_000)}`, /nested over 50 deep/],
  [
    "deep indentation",
    Array.from({ length: 1200 }, (_, depth) => `${" ".repeat(depth)}a:`).join("\n"),
    /nested over 50 deep/,
  ],
])("%s is refused in a config, a manifest and what a Compose file includes", async ([, text, words], context) => {
  const folder = folderWith(context, { "a.yaml": text, "compose.yaml": "include: [{path: [a.yaml]}]" });
  await expect(refuseUnreadable(join(folder, "compose.yaml"))).rejects.toThrow(words);
  expect(() => readConfigFile(join(folder, "a.yaml"))).toThrow(words);
  expect(() => readWorkload(text, "deploy.yaml", {})).toThrow(words);
});

test.for([
  ["deep brackets", "[".repeat(100_000), /nested over 50 deep/],
  ["brackets in a text", JSON.stringify(['"\\', "[".repeat(100)]), /not a result/],
  ["a crowd of values", `[${"1,".repeat(10_000_001)}1]`, /over 10,000,000 values/],
])("%s is refused in a result", ([, text, words], context) => {
  expect(() => readSaved([join(folderWith(context, { "a.json": text }), "a.json")])).toThrow(words);
});
