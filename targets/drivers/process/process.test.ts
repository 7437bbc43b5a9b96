import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "vitest";
import { failing } from "../../../scripts/testing/expected.ts";
import { FAULTY, gskit, launch, REFERENCE, testWith } from "../../../scripts/testing/gskit.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { freePort, isListening } from "./ports.ts";

const FIXTURES = "scripts/testing/fixtures";
const onFixedPort = (port, script = REFERENCE) => ["--", "env", `PORT=${port}`, "node", script];
const portsOf = ({ runs }) =>
  runs.flatMap(({ events }) => events.filter(({ type }) => type === "ready").map(({ port }) => port));
const overlaps = ({ runs }) => runs.slice(1).some(({ events }, index) => events[0].at < runs[index].events.at(-1).at);

describe.concurrent("as a process", () => {
  test("a server that honours PORT gets a port for each start, side by side", async ({ expect }) => {
    const { result, code } = await testWith(["--port", `${await freePort()}`, "--", "node", REFERENCE]);
    expect([code, new Set(portsOf(result)).size, overlaps(result)]).toEqual([0, result.runs.length, true]);
  });

  test("a server that does not runs one at a time", async ({ expect }) => {
    const port = await freePort();
    const { result, code } = await testWith(["--port", `${port}`, ...onFixedPort(port)]);
    expect([code, new Set(portsOf(result)), overlaps(result)]).toEqual([0, new Set([port]), false]);
  });

  test.runIf(process.platform === "linux")("its port is found when none is given", async ({ expect }) => {
    const port = await freePort();
    expect(portsOf((await testWith(["--only", "http/in-flight", ...onFixedPort(port)])).result)).toEqual([port]);
  });

  test("a server that cannot run beside itself is run again alone", async ({ expect }) => {
    const metrics = ["--env", `METRICS_PORT=${await freePort()}`, "--", "node", "-r", `./${FIXTURES}/metrics.cjs`];
    const { code, result, stderr } = await testWith([...metrics, REFERENCE]);
    expect([code, result.notes.join()], stderr).toEqual([0, expect.stringContaining("one at a time")]);
  });

  test.runIf(process.platform === "linux")(
    "a port that another run has claimed is not given out",
    async ({ expect }) => {
      const other = createServer().listen("\0gskit-port-14999");
      await once(other, "listening");
      const port = await freePort([14_999]);
      other.close();
      expect(port).not.toBe(14_999);
    },
  );

  test("a port that is taken is refused", async ({ expect }) => {
    const other = createServer().listen(await freePort(), "127.0.0.1");
    await once(other, "listening");
    const { code, stderr } = await gskit(["test", "--port", `${other.address().port}`, "--", "node", REFERENCE]);
    other.close();
    expect([code, stderr]).toEqual([4, expect.stringContaining("already listens")]);
  });

  test("a program that does not exist is named", async ({ expect }) => {
    const { code, stderr } = await gskit(["test", "--", "no-such-program"]);
    expect([code, stderr]).toEqual([4, expect.stringContaining('Cannot start "no-such-program"')]);
  });

  test.skipIf(lacks("ps"))("a script that leaves before its server is caught", async ({ expect }) => {
    const { others, stderr } = await testWith(["--", "sh", `${FIXTURES}/waits-once.sh`, FAULTY]);
    expect(others, stderr).toEqual(failing("signal/forwarded"));
  });

  test.runIf(process.platform === "linux")(
    "Ctrl-C leaves no process, even one that left its group",
    async ({ expect }) => {
      const port = await freePort();
      const script = `trap "" TERM; PORT=${port} setsid node ${REFERENCE} & wait`;
      const running = launch(["test", "--port", `${port}`, "--", "sh", "-c", script]);
      await running.untilItSays(/sent SIGTERM/);
      running.child.kill("SIGINT");
      expect((await running.finished).code).toBe(130);
      await expect.poll(() => isListening(port), { timeout: 10_000 }).toBe(false);
    },
  );
});
