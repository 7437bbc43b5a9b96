import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import { PassThrough, pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { createServer } from "node:tls";
import { describe, test } from "vitest";
import { NODE_BASE } from "../../../scripts/testing/base-images.ts";
import { folderWith } from "../../../scripts/testing/folder.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { connectEngine } from "./engine.ts";
import { connectionOptions, locateEngine } from "./locate.ts";

const { socketPath } = connectionOptions(locateEngine(process.env));

/** Runs this checkout's gskit in a container. */
async function testFromInside(Binds, Env) {
  const { docker } = await connectEngine(process.env);
  const mounts = ["dist", "node_modules", "package.json"].map(
    (name) => `${realpathSync(resolve(name))}:/gskit/${name}:ro`,
  );
  const command = [
    "/gskit/dist/gskit.js",
    "test",
    "--image",
    "gskit-test/reference",
    "--only",
    "http/in-flight,http/new-connections",
  ];
  const output = new PassThrough();
  const said = text(output);
  const [{ StatusCode }] = await docker.run(NODE_BASE, command, output, {
    Env,
    HostConfig: { Binds: [...mounts, ...Binds], AutoRemove: true },
  });
  return [StatusCode, await said];
}

describe.skipIf(lacks("engine", "adjacent") || !socketPath).concurrent("from inside a container", () => {
  test("with the engine's socket mounted", async ({ expect }) => {
    expect(await testFromInside([`${socketPath}:/var/run/docker.sock`], [])).toEqual([
      0,
      expect.stringContaining("2 passed"),
    ]);
  });

  test.skipIf(lacks("openssl"))("with another machine's engine, over TLS", async (context) => {
    const { docker } = await connectEngine(process.env);
    const host = (await docker.getNetwork("bridge").inspect()).IPAM.Config[0].Subnet.replace(/0\/\d+$/, "1");
    const folder = folderWith(context);
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=engine -keyout key.pem -out cert.pem -addext";
    execFileSync("sh", ["-c", `openssl ${request} subjectAltName=IP:${host} && cp cert.pem ca.pem`], {
      cwd: folder,
      stdio: "ignore",
    });
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
    const front = createServer({ key, cert, ca: cert, requestCert: true, allowHalfOpen: true }, (client) =>
      pipeline(client, connect(socketPath), client, () => {}),
    );
    context.onTestFinished(() => void front.close());
    await once(front.listen(0, host), "listening");

    const env = [`DOCKER_HOST=tcp://${host}:${front.address().port}`, "DOCKER_TLS_VERIFY=1", "DOCKER_CERT_PATH=/certs"];
    // With a host name file of its own, it cannot find itself among the engine's containers, as in a CI job beside dind.
    const binds = [`${folder}:/certs:ro`, `${join(folder, "ca.pem")}:/etc/hostname:ro`];
    context
      .expect(await testFromInside(binds, env))
      .toEqual([0, context.expect.stringMatching(/\(published\).*2 passed/s)]);
  });
});
