import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, test } from "vitest";
import { launch, QUICK, REFERENCE } from "../scripts/testing/gskit.ts";
import { leftoversOf } from "../scripts/testing/leftovers.ts";
import { lacks } from "../scripts/testing/needs.ts";
import { connectEngine } from "../targets/drivers/container/engine.ts";
import { connectionOptions, locateEngine } from "../targets/drivers/container/locate.ts";
import { labelsFor, sweepRun } from "../targets/drivers/container/sweep.ts";
import { pidsWithVariable } from "../targets/drivers/proc.ts";

const PATIENTLY = { timeout: 30_000 };
const IMAGE = ["--image", "gskit-test/reference"];
/** One start, which then waits. */
const WAITING = "test --only signal/forwarded --grace 1h --image gskit-test/faulty --env FAULT=no-handler".split(" ");
const DEADLINE = ["test", "--only", "exit/deadline", "--shutdown-timeout", "3s", ...QUICK];

/** The real engine, over TCP. While `relay.gate` is pending, requests and answers are kept back. */
async function relayEngine({ onTestFinished }) {
  const relay = { gate: Promise.resolve(), sockets: new Set() };
  async function* gated(source) {
    for await (const bytes of source) yield relay.gate.then(() => bytes);
  }
  const server = createServer((client) => {
    const engine = connect(connectionOptions(locateEngine(process.env)).socketPath);
    relay.sockets.add(client);
    pipeline(client, gated, engine, () => {});
    pipeline(engine, gated, client, () => engine.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return Object.assign(relay, { server, env: { DOCKER_HOST: `tcp://127.0.0.1:${server.address().port}` } });
}

describe.concurrent("a stall is not blamed on the target", () => {
  test("of gskit itself", async ({ expect }) => {
    const { child, finished, untilItSays } = launch([...DEADLINE, "--", "node", REFERENCE]);
    await untilItSays(/stuck: sent SIGTERM/);
    child.kill("SIGSTOP");
    // The stall itself: it outlasts the grace period.
    await sleep(5200);
    child.kill("SIGCONT");
    const { code, stdout } = await finished;
    expect([code, stdout]).toEqual([0, expect.stringContaining("because gskit itself could not run")]);
  });

  test("of gskit, on every try", async ({ expect }) => {
    const { child, finished } = launch(["test", "--only", "http/in-flight", "--", "node", REFERENCE]);
    child.stderr.on("data", (text) => {
      if (text.includes("sent SIGTERM") && child.kill("SIGSTOP")) setTimeout(() => child.kill("SIGCONT"), 700);
    });
    const { code, stdout } = await finished;
    expect([code, stdout]).toEqual([3, expect.stringContaining("No time can be trusted")]);
  });

  test.skipIf(lacks("engine", "adjacent"))("of an engine that is reached over TCP", async (context) => {
    const relay = await relayEngine(context);
    const { finished, untilItSays } = launch([...DEADLINE, ...IMAGE], relay.env);
    await untilItSays(/stuck: sent SIGTERM/);
    relay.gate = sleep(5500);
    const { code, stdout } = await finished;
    context.expect([code, stdout]).toEqual([0, context.expect.stringContaining("because the engine did not answer")]);
  });
});

describe.concurrent("nothing is left", () => {
  test("of a run whose output nobody reads, which ends", async ({ expect }) => {
    const { child, finished, untilItSays } = launch([
      "test",
      "--grace",
      "1h",
      "--",
      "sh",
      "-c",
      `trap "" TERM; node ${REFERENCE}; exit`,
    ]);
    await untilItSays(/stuck: sent SIGTERM/);
    child.stderr.destroy();
    expect((await finished).code).toBe(141);
  });

  test.skipIf(process.platform !== "linux")("of a daemon that a set-up step started", async ({ expect }) => {
    const flags = ["--only", "signal/forwarded", "--setup", "run setsid -f sleep 60 >/dev/null 2>&1"];
    const { finished, untilItSays } = launch(["test", ...flags, "--", "node", REFERENCE], { SET_UP_BY: process.pid });
    await untilItSays(/Set up/);
    expect((await finished).code).toBe(0);
    await expect.poll(() => pidsWithVariable(`SET_UP_BY=${process.pid}`), PATIENTLY).toEqual([]);
  });

  test("of a run whose summary nobody reads, which keeps its verdict", async ({ expect }) => {
    const { child, finished } = launch(["test", "--only", "http/in-flight", "--", "node", REFERENCE]);
    child.stdout.destroy();
    expect((await finished).code).toBe(0);
  });

  test.skipIf(lacks("engine", "adjacent"))("on an engine that hung, once it answers again", async (context) => {
    const relay = await relayEngine(context);
    const { child, finished, untilItSays } = launch(WAITING, relay.env);
    await untilItSays(/drain: sent SIGTERM/);
    relay.gate = finished;
    const { code, stderr } = await finished;
    context.expect([code, stderr]).toEqual([4, context.expect.stringMatching(/The engine has hung/)]);
    await context.expect.poll(() => leftoversOf(child.pid), PATIENTLY).toEqual([]);
  });

  test.skipIf(process.platform !== "linux")("of a process, after SIGKILL", async ({ expect }) => {
    const marker = `KILLED_BY=${process.pid}`;
    const { child, untilItSays } = launch([
      "test",
      "--env",
      marker,
      "--",
      "sh",
      "-c",
      `setsid sleep 60 & node ${REFERENCE}; exit`,
    ]);
    await untilItSays(/stuck: ready/);
    expect(await pidsWithVariable(marker)).not.toEqual([]);
    child.kill("SIGKILL");
    await expect.poll(() => pidsWithVariable(marker), PATIENTLY).toEqual([]);
  });

  test.skipIf(lacks("engine")).for([/stuck: starting/, /drain: starting/, /drain: sent SIGTERM/])(
    "on the engine, after SIGKILL at %s",
    async (moment, { expect }) => {
      const { child, untilItSays } = launch(["test", "--image", "gskit-test/shell-form"]);
      await untilItSays(moment);
      await expect.poll(() => leftoversOf(child.pid), { ...PATIENTLY, interval: 5 }).not.toEqual([]);
      child.kill("SIGKILL");
      await expect.poll(() => leftoversOf(child.pid), PATIENTLY).toEqual([]);
    },
  );

  test.skipIf(lacks("engine", "adjacent"))("of a dead run, after the next, which spares all else", async (context) => {
    const relay = await relayEngine(context);
    const lost = launch(WAITING, relay.env);
    await lost.untilItSays(/drain: sent SIGTERM/);
    relay.server.close();
    for (const socket of relay.sockets) socket.destroy();
    context.expect((await lost.finished).code).toBe(4);

    const engine = await connectEngine(process.env);
    const deadPid = { "dev.gskit.pid": String(spawnSync("true").pid) };
    const volumes = {
      alive: {},
      "on-another-machine": { ...deadPid, "dev.gskit.host": "another" },
      "in-another-namespace": { ...deadPid, "dev.gskit.pid-namespace": "another" },
      "before-a-power-cut": { "dev.gskit.boot": "earlier", "dev.gskit.began": "0" },
    };
    for (const [Name, labels] of Object.entries(volumes)) {
      await engine.docker.createVolume({ Name, Labels: { ...(await labelsFor(engine, Name)), ...labels } });
      context.onTestFinished(() => sweepRun(engine, Name));
    }
    context.expect((await launch(["test", "--only", "signal/forwarded", ...IMAGE]).finished).code).toBe(0);
    const left = (await engine.docker.listVolumes()).Volumes.map(({ Name }) => Name).filter((name) => name in volumes);
    context.expect(left.sort()).toEqual(["alive", "in-another-namespace", "on-another-machine"]);
    await context.expect.poll(() => leftoversOf(lost.child.pid), PATIENTLY).toEqual([]);
  });
});
