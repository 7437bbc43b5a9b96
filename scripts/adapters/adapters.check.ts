// Run by `scripts/adapters/run --check`, which readies the base images.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "vitest";
import { SIGNS } from "../../reports/matrix.ts";
import { readAdapters } from "../../runner/certify/adapter.ts";
import { optionsFor } from "../../runner/certify/contract.ts";
import { folderWith } from "../testing/folder.ts";
import { testWith } from "../testing/gskit.ts";

const ROOT = resolve("targets/adapters");
// Without its padding, and the zero-width spaces that keep names from turning into links.
const matrix = readFileSync("docs/matrix.md", "utf8").replaceAll("\u200b", "").replace(/ +/g, " ");
const hardened = readdirSync(ROOT, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("adapter.yaml"))
  .flatMap((file) => readAdapters(join(ROOT, file)))
  .filter(({ variant }) => variant === "hardened");

test.concurrent.for(hardened)("$framework does as well as the matrix says", async (adapter, context) => {
  const { framework, version, claims = [], launch } = adapter;
  const name = `${framework} ${version} (hardened)`;
  context.expect(matrix).toContain(`| ${name} |`);

  const config = optionsFor(launch, claims, { buildArg: process.env.BUILD_ARGS?.split("\n") });
  const { result, stderr } = await testWith([], {}, folderWith(context, { "gskit.json": JSON.stringify(config) }));
  const unlisted = result.rules.filter(
    ({ id, status }) =>
      status !== "pass" && status !== "skip" && !matrix.includes(`| ${name} | ${SIGNS[status]} ${id} |`),
  );
  context.expect([result.error, unlisted], stderr).toEqual([undefined, []]);
});
