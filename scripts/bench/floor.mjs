// The floor: start the image once, wait for it, open one stuck request, stop it and remove it.
// Plain Node with no packages, so that nothing but the engine and the server is timed.
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const [image, ...Env] = process.argv.slice(2);
const socketPath = process.env.DOCKER_HOST?.replace("unix://", "") ?? "/var/run/docker.sock";

function call(options, body) {
  return new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json" };
    request({ ...options, headers, agent: false }, (response) => resolve(response.toArray().then(Buffer.concat)))
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}
const engine = (method, path, body) => call({ socketPath, method, path: `/containers/${path}` }, body);

const { Id } = JSON.parse(await engine("POST", "create", { Image: image, Env }));
try {
  await engine("POST", `${Id}/start`);
  const host = JSON.parse(await engine("GET", `${Id}/json`)).NetworkSettings.Networks.bridge.IPAddress;
  for (let tries = 0; tries < 3000 && !(await call({ host, port: 3000 }).catch(() => false)); tries++) await sleep(10);
  const stuck = request({ host, port: 3000, path: "/hang" }).on("error", () => {});
  await new Promise((resolve) => stuck.end(resolve));
  // Once a later request is answered, the stuck one has been read.
  await call({ host, port: 3000 });
  await engine("POST", `${Id}/stop?t=10`);
} finally {
  await engine("DELETE", `${Id}?force=true`);
}
