import { test } from "vitest";
import { EXAMPLE_ENV } from "../../scripts/testing/example-images.ts";
import { testWith } from "../../scripts/testing/gskit.ts";
import { leftoversOf } from "../../scripts/testing/leftovers.ts";
import { lacks } from "../../scripts/testing/needs.ts";

const PASSES = { orders: ["cleanup/order", "cleanup/logged"], mailer: ["worker/job", "cleanup/logged"] };

// The first of each builds its images alone.
for (const [name, faults] of [
  ["orders", { "pool-closed-first": "cleanup/order", "cleanup-not-awaited": "cleanup/logged" }],
  ["mailer", { "job-abandoned": "worker/job" }],
]) {
  const run = (FAULT) => testWith(["--config", `targets/examples/${name}/gskit.yaml`], { ...EXAMPLE_ENV, FAULT });

  test.skipIf(lacks("compose"))(`${name} passes, and leaves nothing`, { timeout: 300_000 }, async ({ expect }) => {
    const { code, others, rule, stderr, pid } = await run("");
    expect([code, others], stderr).toEqual([0, {}]);
    expect(PASSES[name].map((id) => rule(id).status)).toEqual(["pass", "pass"]);
    expect(await leftoversOf(pid)).toEqual([]);
  });

  test.skipIf(lacks("compose")).concurrent.for(Object.entries(faults))(
    `${name} with %s fails %s`,
    async ([fault, id], { expect }) => {
      const { code, others, stderr } = await run(fault);
      expect([code, others], stderr).toEqual([1, { [id]: "fail" }]);
    },
  );
}
