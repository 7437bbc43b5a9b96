import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { folderWith, windowsText } from "../../scripts/testing/folder.ts";
import { UsageError } from "../../suites/model/errors.ts";
import { prepare } from "../prepared.ts";
import { environmentOf } from "./parse.ts";
import { configSchema } from "./schema.ts";
import { sourcesOf } from "./sources.ts";

async function load(context, text, flags = {}, files = {}) {
  const folder = folderWith(context, { "gskit.yaml": text, ...files });
  const targets = (await sourcesOf({ config: join(folder, "gskit.yaml"), ...flags })).map(prepare);
  return { folder, targets, options: targets[0].options };
}

const CLEAN = `image: app
port: 8080
strict: true
shutdown-timeout: 8s
env:
  VERSION: 1.10
  ANSWER: no
require: [websocket]
`;

test.for([
  ["Windows", windowsText(CLEAN)],
  [
    "quotes, comments and other spellings",
    `# ours\n---\nImage: "app" # the image\nport: '8080'\nstrict: Yes\nshutdownTimeout: 8 S\nenv:\n- VERSION=1.10\n- "ANSWER=no"\nrequire: WebSocket\n`,
  ],
  [
    "JSON with tabs",
    `{\n\t"image": "app", "port": 8080, "strict": true,\n\t"shutdown_timeout": "8s",\n\t"env": {"VERSION": 1.10, "ANSWER": "no"}, "require": ["websocket"]\n}`,
  ],
  ["anchors", `x-shared: &shared {VERSION: 1.10}\n${CLEAN.replace("VERSION: 1.10", "<<: *shared")}`],
])("a file with %s reads like a clean one", async ([, text], context) => {
  const [clean, other] = [(await load(context, CLEAN)).options, (await load(context, text)).options];
  expect(environmentOf(clean)).toEqual({ VERSION: "1.10", ANSWER: "no" });
  expect({ ...other, config: "" }).toEqual({ ...clean, config: "" });
});

test.for([
  ["image: a\nshutdwn-timeout: 3s", "line 2: shutdwn-timeout is not an option. Did you mean shutdown-timeout?"],
  ["image: a\n\ngrace: 10", "line 3: grace needs a unit"],
  ["targets:\n  a: {image: a}\n  b:\n    imgae: b", "line 4: targets.b.imgae is not an option. Did you mean image?"],
  ["image: a\ntargets:\n  b:\n    only: [inflight]", 'line 4: targets.b.only names no rule "inflight"'],
  ["image: a\nprofile: kubernets", "Did you mean kubernetes?"],
  [
    "image: a\ndependencies:\n  db:\n    image: pg\n    prot: 1",
    "line 5: dependencies.db.prot is not an option here. Did you mean port?",
  ],
  ["image: a\ndependencies:\n  db:\n    port: 1", "line 3: dependencies.db needs an image"],
  ["image: a\nshutdown-timeout: 1m", "line 2: shutdown-timeout 60 s is longer than"],
  ["image: a\nslow: [/a, /b]", "line 2: slow takes one value, not a list"],
  ["image: a\nimage: b", "line 2: image is given twice"],
  ["image: $" + "{NOT_SET_ANYWHERE}", "line 1: image uses NOT_SET_ANYWHERE, which is not set"],
  ["image: a\nheader:\n  X-Token: a {{tokn}}\nsetup: token = run true", "Did you mean token?"],
  ["image: a\nenv:\n\tA: b", "line 3: Tabs are not allowed"],
  ["image: a\n---\nimage: b", "line 2: a second document"],
  ["image: a\nenv:\n  A: !secret", "line 3: YAML takes a value that starts with !"],
  ["image: a\nenv:\n  A: *secret", "line 3: YAML takes a value that starts with *"],
  ["image: a\nenv: {TOKEN:secret}", /line 2: env takes NAME=VALUE. In YAML, put a space after the colon.$/],
  ["graec: 1s", "Did you mean grace?"],
  ["- image", "line 1: the file takes keys and values"],
  [`a: ${"[".repeat(5000)}`, "nested over 50 deep"],
  [`# ${"x".repeat(2 ** 20)}`, "larger than 1 MiB"],
])("mistake %# is named with its place", async ([text, words], context) => {
  await expect(load(context, text)).rejects.toThrow(words);
});

test("flags outrank a target, which outranks the shared keys", async (context) => {
  const text =
    "image: app\nstrict: true\ngrace: 5s\nenv: {A: top, B: top, C: top, D: top}\ntargets:\n  web: {grace: 6s, env: {B: web}}\n  job: {build: .}";
  const envFile = join(folderWith(context, { ".env": "C=file\nD=file" }), ".env");
  const { targets, folder } = await load(context, text, { env: ["D=flag"], envFile, strict: false });
  const [web, job] = targets.map(({ options }) => options);
  expect(environmentOf(web)).toEqual({ A: "top", B: "web", C: "file", D: "flag" });
  expect([web.grace, web.strict, job.grace, job.image, job.build]).toEqual([6000, false, 5000, undefined, folder]);
  expect((await load(context, text, { target: "job" })).targets.map(({ source }) => source.id)).toEqual(["job"]);
  await expect(load(context, text, { target: "wbe" })).rejects.toThrow("Did you mean web?");
});

test("variables are substituted as text, and secret ones are masked", async (context) => {
  vi.stubEnv("GSKIT_TEST_TOKEN", "a: [b\n#c");
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const text = "image: @{UNSET:-app}\ncommand: [serve, '@{GSKIT_TEST_TOKEN}', '@@{KEPT}', '@HOME']".replaceAll(
    "@",
    "$",
  );
  const { options, targets } = await load(context, text);
  expect([options.image, options.command]).toEqual(["app", ["serve", "a: [b\n#c", "$" + "{KEPT}", "$HOME"]]);
  expect(targets[0].secrets.redact("got a: [b\n#c")).toBe("got ***");
});

test("any text is read, or refused as wrong usage", async (context) => {
  const unit = fc.constantFrom(
    "image",
    "env",
    "targets",
    "dependencies",
    "command",
    ": ",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    '"',
    "*a",
    "&a ",
    "<<",
    "__proto__",
    "~",
    "x",
  );
  const isHandled = (text) =>
    load(context, text).then(
      () => true,
      (error) => error instanceof UsageError,
    );
  await fc.assert(fc.asyncProperty(fc.string({ unit, maxLength: 14 }), isHandled), { seed: 4, numRuns: 400 });
});

test("the published schema is current, and agrees with the loader", () => {
  const published = JSON.parse(readFileSync("docs/schemas/config.json", "utf8"));
  expect(published).toEqual(configSchema());
  const validate = new Ajv({ allowUnionTypes: true }).compile(published);
  const examples = ["orders", "mailer"].map((name) => readFileSync(`targets/examples/${name}/gskit.yaml`, "utf8"));
  for (const text of [CLEAN, ...examples]) expect(validate(parse(text)), JSON.stringify(validate.errors)).toBe(true);
  for (const text of ["imgae: a", "targets: {a: {json: x}}", "profile: aws"]) expect(validate(parse(text))).toBe(false);
});
