import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { folderWith, windowsText } from "../../scripts/testing/folder.ts";
import { FAULTY, gskit, launch, REFERENCE, testWith } from "../../scripts/testing/gskit.ts";
import { lacks } from "../../scripts/testing/needs.ts";
import { races } from "../../targets/reference/faults/races.ts";

const faulty = (fault) => ["--env", `FAULT=${fault}`, "--", "node", FAULTY];
const slow = (count) => ({ kind: "slow", count, pauseMs: 1 });
const replayOf = (plan) =>
  JSON.stringify({
    replayVersion: 1,
    seed: 7,
    rule: "http/in-flight",
    summary: "",
    plan: { seed: 1, moment: "settled", afterMs: 600, clients: [], faults: [], ...plan },
  });

async function chaos(args, folder) {
  const finished = await gskit(["chaos", "--json", "-", ...args], {}, folder);
  if (!finished.stdout) throw new Error(finished.stderr);
  return { ...finished, ...JSON.parse(finished.stdout) };
}

// Each shows its race nearly every time. scripts/chaos-check.ts measures how soon a campaign finds them.
const PLANS = {
  "miscounts-aborts": { clients: [slow(8), { kind: "vanishing", count: 4, pauseMs: 1 }] },
  "tracks-too-few": { clients: [slow(30)] },
  "drops-old-connections": { clients: [slow(8)], faults: [{ kind: "earlier-requests", amount: 30 }], afterMs: 1000 },
};

describe.concurrent("races", () => {
  test.for(Object.keys(races))("%s gets past gskit test", async (fault, { expect }) => {
    const { others, stderr } = await testWith(faulty(fault));
    expect(others, stderr).toEqual({});
  });

  test.for(Object.entries(PLANS))("%s is caught", async ([fault, plan], context) => {
    const folder = folderWith(context, { "plan.json": windowsText(replayOf(plan)) });
    const {
      code,
      chaos: found,
      requests,
      stderr,
    } = await chaos(["--replay", "plan.json", "--runs", "3", "--jobs", "1", ...faulty(fault)], folder);
    context.expect([code, found.finding?.rule, requests.lost > 0], stderr).toEqual([1, "http/in-flight", true]);
  });

  test.skipIf(lacks("engine"))("lazy-handler is caught", async (context) => {
    const folder = folderWith(context, { "plan.json": replayOf({ moment: "ready", afterMs: 0 }) });
    const { rules } = await chaos(
      [
        "--replay",
        "plan.json",
        "--runs",
        "1",
        "--grace",
        "2s",
        "--image",
        "gskit-test/faulty",
        "--env",
        "FAULT=lazy-handler",
      ],
      folder,
    );
    context
      .expect(rules.filter(({ status }) => status === "fail").map(({ advice }) => advice.id))
      .toEqual(["late-handler"]);
  });
});

test("a failure is shrunk, saved, drawn and replayed", async (context) => {
  const { expect } = context;
  const folder = folderWith(context);
  const found = await chaos(["--seed", "1", "--html", "r.html", ...faulty("no-close-frame")], folder);
  expect(found.stderr).toMatch(/^gskit: seed 1\n/);
  expect([found.code, found.chaos.finding.plan], found.stderr).toMatchObject([
    1,
    { clients: [{ kind: "websocket", count: 1 }], faults: [] },
  ]);
  expect(readFileSync(join(folder, "r.html"), "utf8")).toMatch(
    /Outcomes and latency around the signal.*class="plot-lost"/s,
  );

  const again = await chaos(["--replay", found.chaos.finding.file, "--runs", "2", ...faulty("no-close-frame")], folder);
  expect([again.code, again.seed, again.chaos.finding.reproduced.of]).toEqual([1, 1, 2]);
  writeFileSync(join(folder, "r.json"), again.stdout);
  expect((await gskit(["report", "r.json", "--markdown", "-"], {}, folder)).stdout).toMatch(
    /\*\*Plan:\*\* clients: 1 websocket/,
  );
});

test.skipIf(lacks("engine"))("the reference raises no alarm, and the totals add up", async ({ expect }) => {
  const {
    code,
    requests,
    chaos: campaign,
    runs,
    stderr,
  } = await chaos(["--seed", "5", "--runs", "12", "--image", "gskit-test/reference"]);
  const { sent, completed, refused, lost } = requests;
  expect([code, lost, completed + refused, runs.length], stderr).toEqual([0, 0, sent, 13]);
  expect(Object.values(campaign.refusals).reduce((sum, amount) => sum + amount)).toBe(refused);
  expect([completed > 0, refused > 0, campaign.ruledOut > 0]).toEqual([true, true, true]);
});

test.concurrent("Ctrl-C gives the report so far", async ({ expect }) => {
  const { child, finished, untilItSays } = launch([
    "chaos",
    "--seed",
    "2",
    "--duration",
    "10m",
    "--json",
    "-",
    "--",
    "node",
    REFERENCE,
  ]);
  await untilItSays(/2 runs/);
  child.kill("SIGINT");
  const { code, stdout } = await finished;
  expect([code, JSON.parse(stdout)]).toMatchObject([130, { verdict: "inconclusive", chaos: { interrupted: true } }]);
});

test.concurrent.for([
  [replayOf({ clients: [slow(1e6)] }), "/plan/clients/0/count must be <= 10000"],
  [JSON.stringify({ ...JSON.parse(replayOf({})), hints: ["slow"] }), "--replay needs --slow"],
  ['{"replayVersion": 2}', "newer gskit"],
  [replayOf({ faults: [{ kind: "starved-cpu", amount: 5 }] }), "its CPU cannot be limited"],
])("replay file %# is refused", async ([text, words], context) => {
  const { code, stderr } = await gskit(
    ["chaos", "--replay", "p.json", "--", "node", REFERENCE],
    {},
    folderWith(context, { "p.json": text }),
  );
  context.expect([code, stderr]).toEqual([2, context.expect.stringContaining(words)]);
});
