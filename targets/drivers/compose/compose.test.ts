import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "vitest";
import { folderWith, windowsText } from "../../../scripts/testing/folder.ts";
import { gskit, launch, testWith } from "../../../scripts/testing/gskit.ts";
import { leftoversOf } from "../../../scripts/testing/leftovers.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { connectEngine } from "../container/engine.ts";

const COMPOSE = ["--compose", "compose.yaml", "--service", "app"];
const QUICKEST = [...COMPOSE, "--only", "exit/status"];
const compose = (app, rest = {}) =>
  JSON.stringify({ ...rest, services: { app: { image: "gskit-test/reference", ...app }, ...rest.services } });
const logsOf = ({ runs }) =>
  runs.flatMap(({ events }) => events.flatMap(({ type, text }) => (type === "log" ? [text] : [])));

describe.skipIf(lacks("compose")).concurrent("a Compose service", () => {
  test("is stopped as its file says", async (context) => {
    const app = {
      image: "gskit-test/faulty",
      environment: { FAULT: "drains-on-sigquit" },
      init: true,
      stop_signal: "SIGQUIT",
      stop_grace_period: "4s",
      pre_stop: [{ command: "sleep 2" }],
    };
    const folder = folderWith(context, { "compose.yaml": compose(app) });
    const { others, result, stderr } = await testWith(
      [...COMPOSE, "--only", "signal,exit,http/in-flight", "--shutdown-timeout", "3s"],
      {},
      folder,
    );
    context.expect(others, stderr).toEqual({});
    context.expect(result.target).toMatchObject({ stopSignal: "SIGQUIT", graceMs: 4000 });
    const { events } = result.runs[0];
    context.expect(events.find(({ type }) => type === "processes").processes[0].command).toContain("docker-init");
    const order = events.flatMap(({ type, text }) =>
      ["signal", "hook-ended"].includes(type) || text === "SIGQUIT: draining" ? [type] : [],
    );
    context.expect(order).toEqual(["signal", "hook-ended", "log"]);
  });

  test("sees copies of the user's files, and leaves their data, names and ports alone", async (context) => {
    const { docker } = await connectEngine(process.env);
    const name = `gskit-test-theirs-${process.pid}`;
    const theirs = await docker.createContainer({
      name,
      Image: "gskit-test/reference",
      HostConfig: { Binds: [`${name}:/named`] },
    });
    context.onTestFinished(() => theirs.remove({ force: true }).then(() => docker.getVolume(name).remove()));
    await theirs.start();
    const port = createServer().listen(0);
    context.onTestFinished(() => void port.close());

    const script =
      "read a </data/in/a; read b </file; read c </run/secrets/s; echo saw $$a $$b $$c; for f in /data/new /file /named/new; do echo x >$$f; done; exec node server.mjs";
    const app = {
      container_name: name,
      command: ["sh", "-c", script],
      ports: [`${port.address().port}:3000`],
      volumes: ["./data:/data", "./file:/file", "./missing:/missing", "named:/named"],
      secrets: ["s"],
    };
    const files = {
      "data/in/a": "one\n",
      file: "two\n",
      "compose.yaml": compose(app, { volumes: { named: { name } }, secrets: { s: { environment: "INLINE" } } }),
    };
    const folder = folderWith(context, files);
    const { code, result, stderr, pid } = await testWith(
      [...QUICKEST, "--jobs", "1"],
      { INLINE: "threethree" },
      folder,
    );

    context.expect([code, logsOf(result)[0]], stderr).toEqual([0, "saw one two ***"]);
    context
      .expect(readdirSync(folder, { recursive: true }).sort())
      .toEqual(["compose.yaml", "data", "data/in", "data/in/a", "file"]);
    context.expect(readFileSync(join(folder, "file"), "utf8")).toBe("two\n");
    await context.expect(theirs.infoArchive({ path: "/named/new" })).rejects.toThrow("404");
    context.expect([(await theirs.inspect()).State.Running, await leftoversOf(pid)]).toEqual([true, []]);
  });

  test.skipIf(lacks("adjacent")).for(["direct", "published"])(
    "reaches this machine only with --allow-external (%s)",
    async (reach, context) => {
      const { docker } = await connectEngine(process.env);
      const [{ Subnet }] = (await docker.getNetwork("bridge").inspect()).IPAM.Config;
      let calls = 0;
      const outside = createServer((socket) => socket.end(String(++calls))).listen(0, Subnet.replace(/0\/\d+$/, "1"));
      context.onTestFinished(() => void outside.close());
      await once(outside, "listening");
      const { address, port } = outside.address();
      const script = `net.connect({host: "${address}", port: ${port}, timeout: 500}).on("timeout", () => process.exit(7)).on("data", () => process.exit(0))`;
      const folder = folderWith(context, {
        "compose.yaml": compose({ command: ["sh", "-c", `node -e '${script}' && exec node server.mjs`] }),
      });

      const closed = await gskit(["test", ...QUICKEST, "--reach", reach], {}, folder);
      context
        .expect([closed.code, calls, closed.stderr])
        .toEqual([4, 0, context.expect.stringContaining("add --allow-external")]);
      const open = await gskit(["test", ...QUICKEST, "--reach", reach, "--allow-external"], {}, folder);
      context.expect([open.code, calls > 0], open.stderr).toEqual([0, true]);
    },
  );

  test.for([
    [{ volumes: ["real:/data"] }, "the external volume real"],
    [{ network_mode: "host" }, "network_mode: host"],
    [{ volumes: ["/var/run/docker.sock:/docker.sock:ro"] }, "docker.sock from this machine"],
  ])("is refused with %j", async ([app, words], context) => {
    const folder = folderWith(context, { "compose.yaml": compose(app, { volumes: { real: { external: true } } }) });
    const { code, stderr } = await gskit(["test", ...COMPOSE], {}, folder);
    context.expect([code, stderr]).toEqual([2, context.expect.stringMatching(`${words}.*--allow-external`)]);
  });

  test("reads files saved on Windows, on a published port, and shows none of their secrets", async (context) => {
    const files = {
      "gskit.yaml":
        "# ours\ncompose: compose.yaml\nservice: 'app'\nenv: {API_TOKEN: fromtheconfig}\nheader: {Authorization: Bearer fromtheheader}\nenv-file: own.env\n",
      "own.env": 'OWN_SECRET="fromourenvfile" # ours\n',
      ".env": "DB_PASSWORD='fromdotenv'\n",
      "app.env": "# theirs\nSIGNING_KEY=fromtheirenvfile\nPLAIN=visible\n",
      "compose.yaml": [
        "services:",
        "  app: # the server",
        '    image: "gskit-test/reference"',
        "    env_file: app.env",
        "    environment: [DB=postgres://u:$DB_PASSWORD@db]",
        "    command: sh -c 'echo $$API_TOKEN $$OWN_SECRET $$DB $$SIGNING_KEY fromtheheader $$PLAIN; exec node server.mjs'",
        "",
      ].join("\n"),
    };
    const folder = folderWith(
      context,
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, windowsText(text)])),
    );
    const { code, result, stdout, stderr } = await testWith(
      ["--only", "exit/status", "--reach", "published"],
      {},
      folder,
    );
    context.expect([code, logsOf(result)[0]], stderr).toEqual([0, "*** *** postgres://u:***@db *** *** visible"]);
    context.expect(stdout + stderr).not.toMatch(/from(the|our|dot)/);
  });

  test("shows why a dependency failed, with its secret masked", async (context) => {
    const db = {
      image: "gskit-test/reference",
      command: ["sh", "-c", "echo bad login $$PASSWORD; exit 3"],
      environment: { PASSWORD: "hunter22" },
    };
    const folder = folderWith(context, { "compose.yaml": compose({ depends_on: ["db"] }, { services: { db } }) });
    const { code, stderr, pid } = await gskit(["test", ...COMPOSE], {}, folder);
    context
      .expect([code, stderr, await leftoversOf(pid)])
      .toEqual([4, context.expect.stringMatching(/db exited with status 3.*bad login \*\*\*/s), []]);
  });

  test("is removed on Ctrl-C while its dependencies start", async (context) => {
    const never = {
      image: "gskit-test/reference",
      healthcheck: { test: "exit 1", interval: "1s", retries: 1000 },
      volumes: ["data:/data"],
    };
    const services = {
      never,
      next: { image: "gskit-test/reference", depends_on: { never: { condition: "service_healthy" } } },
    };
    const folder = folderWith(context, {
      "compose.yaml": compose({ depends_on: ["next"] }, { services, volumes: { data: {} } }),
    });
    const { child, finished, untilItSays } = launch(["test", ...COMPOSE], {}, folder);
    await untilItSays(/Starting never and next/);
    child.kill("SIGINT");
    context.expect([(await finished).code, await leftoversOf(child.pid)]).toEqual([130, []]);
  });
});
