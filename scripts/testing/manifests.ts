/** A Deployment of the reference server, with a Service in front of it. */
export function manifestOf(container: object = {}, pod: object = {}, ...others: object[]): string {
  const labels = { app: "web" };
  const app = {
    name: "app",
    image: "gskit-test/reference",
    imagePullPolicy: "Never",
    ports: [{ name: "http", containerPort: 3000 }],
    readinessProbe: { httpGet: { path: "/", port: "http" } },
    ...container,
  };
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 8, containers: [app], ...pod } };
  return [
    {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web" },
      spec: { selector: labels, ports: [{ port: 80, targetPort: "http" }] },
    },
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web" },
      spec: { selector: { matchLabels: labels }, template },
    },
    ...others,
  ]
    .map((document) => JSON.stringify(document))
    .join("\n---\n");
}

const hook = (preStop: object): object => ({ lifecycle: { preStop } });
const SLEEP = hook({ sleep: { seconds: 3 } });

export interface Pair {
  readonly manifest: string;
  /** The rules that fail, both in the prediction and on a cluster. */
  readonly fails: readonly string[];
}

/** Pairs of image and manifest. The server's own deadline is 3 s. */
export const PAIRS: Readonly<Record<string, Pair>> = {
  "no preStop": { manifest: manifestOf(), fails: ["rollout/no-loss"] },
  "a sleep": { manifest: manifestOf(SLEEP), fails: [] },
  "an exec hook that sleeps": { manifest: manifestOf(hook({ exec: { command: ["sh", "-c", "sleep 3"] } })), fails: [] },
  "a delay inside the application": {
    manifest: manifestOf({ env: [{ name: "LAME_DUCK_MS", value: "3000" }] }),
    fails: [],
  },
  "an exec hook that overruns the grace period": {
    manifest: manifestOf(hook({ exec: { command: ["sleep", "60"] } }), { terminationGracePeriodSeconds: 4 }),
    fails: ["exit/deadline"],
  },
  "a hook whose program is not in the image": {
    manifest: manifestOf({ image: "gskit-test/distroless", ...hook({ exec: { command: ["sleep", "3"] } }) }),
    fails: ["rollout/no-loss"],
  },
  "a grace period shorter than the drain": {
    manifest: manifestOf(SLEEP, { terminationGracePeriodSeconds: 5 }),
    fails: ["exit/deadline"],
  },
  "a command that wraps the server in a shell": {
    manifest: manifestOf(
      { command: ["sh", "-c", "node server.mjs; exit"], ...SLEEP },
      { terminationGracePeriodSeconds: 6 },
    ),
    fails: ["signal/forwarded"],
  },
  "a server that does not drain, behind a sleep": {
    manifest: manifestOf({ image: "gskit-test/faulty", env: [{ name: "FAULT", value: "no-drain" }], ...SLEEP }),
    fails: ["http/in-flight"],
  },
};
