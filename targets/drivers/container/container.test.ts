import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { describe, test } from "vitest";
import { failing } from "../../../scripts/testing/expected.ts";
import { gskit, launch, QUICK, testWith } from "../../../scripts/testing/gskit.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { deferred } from "../../../suites/model/waiting.ts";
import { connectEngine } from "./engine.ts";
import { connectionOptions, locateEngine } from "./locate.ts";
import { removeContainer } from "./sweep.ts";

const image = (name) => ["--image", `gskit-test/${name}`];
const BRIEF = ["--only", "http/in-flight"];
const readyOf = ({ result }) => result.runs.flatMap(({ events }) => events).find(({ type }) => type === "ready");

async function containersOf({ child }) {
  const { docker } = await connectEngine(process.env);
  return docker.listContainers({ all: true, filters: { label: [`dev.gskit.pid=${child.pid}`] } });
}

describe.skipIf(lacks("engine")).concurrent("in a container", () => {
  test.for([
    ["shell-form", [], "shell-swallows", /^\/bin\/sh -c node/],
    ["script-without-exec", [], "shell-swallows", /no-exec.sh/],
    ["script-leaves-first", [], "shell-leaves", /waits-once.sh/],
    ["shell-form", ["--init"], "shell-leaves", /^\/bin\/sh -c node/],
    ["npm-start", [], "package-manager", /^npm start/],
    ["stops-on-sigquit", [], "wrong-signal", /^node/],
  ])("%s %j: the culprit is named", async ([name, flags, cause, culprit], { expect }) => {
    const { others, rule, stderr } = await testWith([...image(name), ...QUICK, ...flags]);
    expect(others, stderr).toEqual(failing("signal/forwarded"));
    expect(rule("signal/forwarded").advice.id).toBe(cause);
    expect(rule("signal/forwarded").tree.find(({ role }) => role === "culprit").command).toMatch(culprit);
    expect(stderr).toContain("← the culprit");
  });

  test.for([
    ["script-forwards", []],
    ["reference", ["--init"]],
    ["faulty", ["--init", "--env", "FAULT=handler-used-once"]],
    ["stops-on-sigquit", ["--env", "FAULT=drains-on-sigquit"]],
    ["distroless", []],
    ["workers", []],
  ])("%s %j passes", async ([name, flags], { expect }) => {
    const { others, stderr } = await testWith([...image(name), ...flags]);
    expect(others, stderr).toEqual({});
  });

  test.for([
    ["script-forwards", []],
    ["faulty", ["--init"]],
  ])("%s %j is not blamed for a server that does not drain", async ([name, flags], { expect }) => {
    const { others, stderr } = await testWith([...image(name), ...flags, "--env", "FAULT=no-drain"]);
    expect(others, stderr).toEqual(failing("http/in-flight"));
  });

  test.for(["auto", "published"])("an undeclared port is found, with --reach %s", async (reach, { expect }) => {
    const tested = await testWith([...image("undeclared"), ...BRIEF, "--reach", reach]);
    expect([tested.code, readyOf(tested).port]).toEqual([0, 3000]);
  });

  test("of several ports the application's is chosen, and that is said", async ({ expect }) => {
    const { stderr } = await testWith([...image("two-ports"), ...BRIEF]);
    expect(stderr).toContain("Port 3000 was chosen, and 9090 also answered");
  });

  test.for([
    ["crashes", [], /exited with status 3 at start-up.*Its last output:.*cannot log in with \*\*\*/s],
    ["loopback", [], /127\.0\.0\.1 only.*0\.0\.0\.0/],
    ["loopback", ["--reach", "published"], /127\.0\.0\.1 only/],
    ["silent", ["--ready-timeout", "2s"], /not ready within 2 s.*Nothing answers on port 3000/],
    ["unavailable", ["--ready-timeout", "4s"], /not ready within 4 s.*answers 503/],
  ])("a server that is %s %j ends the run with one message", async ([mode, flags, message], { expect }) => {
    const running = launch([
      "test",
      ...image("odd-start"),
      "--env",
      `MODE=${mode}`,
      "--env",
      "DB_PASSWORD=hunter2",
      ...flags,
    ]);
    const { code, stderr } = await running.finished;
    expect([code, stderr]).toEqual([4, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/hunter2|\n\s+at /);
    expect(await containersOf(running)).toEqual([]);
  });

  test.for([
    ["shell-form", "", /is enough/, []],
    ["restart-loop", "", /is enough/, []],
    ["npm-start", "no-drain", /is not enough/, ["http/in-flight"]],
  ])(
    "behind %s, the server with fault %j is tried directly",
    async ([name, fault, words, stillFailing], { expect }) => {
      const { rule, stderr } = await testWith([...image(name), ...QUICK, "--env", `FAULT=${fault}`]);
      const { summary, rules } = rule("signal/forwarded").afterFix;
      expect(summary, stderr).toMatch(words);
      expect(rules.filter(({ status }) => status === "fail").map(({ id }) => id)).toEqual(stillFailing);
    },
  );

  test("a name that is no image is wrong usage", async ({ expect }) => {
    expect((await gskit(["test", "--image", "My App"])).code).toBe(2);
  });

  test.for([
    ["SIGINT", /stuck: starting/, 130],
    ["SIGINT", /drain: starting/, 130],
    ["SIGTERM", /drain: sent SIGTERM/, 143],
  ])("%s at %s leaves no container", async ([signal, moment, code], { expect }) => {
    const running = launch(["test", ...image("shell-form")]);
    await running.untilItSays(moment);
    running.child.kill(signal);
    expect((await running.finished).code).toBe(code);
    expect(await containersOf(running)).toEqual([]);
  });

  test.skipIf(lacks("adjacent"))(
    "a second Ctrl-C does not wait for an engine that is slow to remove",
    async ({ expect, onTestFinished }) => {
      // A relay to the real engine, over TCP, that keeps removals back.
      const removing = deferred();
      const relay = createServer((client) => {
        const engine = connect(connectionOptions(locateEngine(process.env)).socketPath);
        client.on("data", (bytes) => (bytes.includes("DELETE /") ? removing.resolve() : engine.write(bytes)));
        pipeline(engine, client, () => engine.destroy());
      }).listen(0, "127.0.0.1");
      await once(relay, "listening");
      const running = launch(["test", ...image("shell-form")], {
        DOCKER_HOST: `tcp://127.0.0.1:${relay.address().port}`,
      });
      onTestFinished(async () => {
        relay.close();
        const engine = await connectEngine(process.env);
        for (const { Id } of await containersOf(running)) await removeContainer(engine, engine.docker.getContainer(Id));
      });

      await running.untilItSays(/stuck: sent SIGTERM/);
      running.child.kill("SIGINT");
      await removing.promise;
      running.child.kill("SIGTERM");
      expect((await running.finished).code).toBe(143);
    },
  );

  test.skipIf(lacks("adjacent"))("ports are published on loopback only", async ({ expect }) => {
    const running = launch(["test", ...image("shell-form"), "--reach", "published"]);
    await running.untilItSays(/stuck: ready/);
    const addresses = (await containersOf(running)).flatMap(({ Ports }) => Ports.flatMap(({ IP }) => IP ?? []));
    running.child.kill("SIGINT");
    await running.finished;
    expect(new Set(addresses)).toEqual(new Set(["127.0.0.1"]));
  });
});
