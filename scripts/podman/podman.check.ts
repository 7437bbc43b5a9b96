// Run by scripts/podman/run, beside a Podman service.
import { test } from "vitest";
import { findCompose } from "../testing/compose-program.ts";
import { failing } from "../testing/expected.ts";
import { folderWith } from "../testing/folder.ts";
import { type Finished, gskit, HINTS, QUICK, testWith } from "../testing/gskit.ts";

const CASES: [image: string, fault: string, statuses: object, cause?: string][] = [
  ["reference", "", {}],
  ["script-forwards", "", {}],
  ["script-forwards", "no-drain", failing("http/in-flight"), "no-drain"],
  ["shell-form", "", failing("signal/forwarded"), "shell-swallows"],
  ["script-leaves-first", "", failing("signal/forwarded"), "shell-leaves"],
  ["faulty", "no-handler", failing("signal/forwarded"), "no-handler"],
  ["faulty", "no-drain", failing("http/in-flight"), "no-drain"],
  ["faulty", "stalls-connections", { "http/new-connections": "fail" }, "stalled"],
  ["faulty", "no-close-frame", { "websocket/close-frame": "fail" }, "dropped"],
  ["faulty", "ignores-second-signal", { "signal/second": "fail" }, "swallowed"],
  ["faulty", "no-deadline", { "exit/deadline": "fail" }, "no-deadline"],
];

test.concurrent.for(CASES)(
  "%s %s gets the verdict that it gets on Docker",
  async ([image, fault, statuses, cause], { expect }) => {
    const { others, result, stderr } = await testWith([
      "--image",
      `gskit-test/${image}`,
      "--env",
      `FAULT=${fault}`,
      ...QUICK,
      ...HINTS,
    ]);
    expect([others, result.rules.find(({ advice }) => advice)?.advice?.id], stderr).toEqual([statuses, cause]);
  },
);

test("a Compose service is tested with its dependency, but only where it may reach outside", async (context) => {
  context.expect(await findCompose()).toBe(true);
  const image = "gskit-test/reference";
  const folder = folderWith(context, {
    "compose.json": JSON.stringify({ services: { app: { image, depends_on: ["db"] }, db: { image } } }),
  });
  const run = (...flags: string[]): Promise<Finished> =>
    gskit(["test", "--compose", "compose.json", "--service", "app", ...flags], {}, folder);
  const [closed, open] = [await run(), await run("--allow-external")];
  context.expect([closed.code, open.code], closed.stderr + open.stderr).toEqual([2, 0]);
});
