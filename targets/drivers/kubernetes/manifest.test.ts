import { describe, expect, test } from "vitest";
import { folderWith, windowsText } from "../../../scripts/testing/folder.ts";
import { gskit, launch, testWith } from "../../../scripts/testing/gskit.ts";
import { leftoversOf } from "../../../scripts/testing/leftovers.ts";
import { manifestOf, PAIRS } from "../../../scripts/testing/manifests.ts";
import { lacks } from "../../../scripts/testing/needs.ts";
import { adapt } from "./adapt.ts";
import { playKubelet } from "./kubelet.ts";
import { readWorkload } from "./manifest.ts";

function play(text, { env = {}, ...wanted } = {}) {
  const notes = [];
  const context = { note: (note) => notes.push(note), conceal: () => {} };
  const workload = adapt(readWorkload(text, "m.yaml", wanted), { env, allowExternal: false }, false, context);
  return { ...playKubelet(workload, { image: { Id: "id" }, networks: [], routingLagMs: 2000 }, context), notes };
}

const CONFIG = { kind: "ConfigMap", metadata: { name: "settings" }, data: { HOST: "db", "app.conf": "x" } };
const SECRET = { kind: "Secret", metadata: { name: "login" }, data: { password: btoa("hunter22") } };
const fromSecret = (name, secret) => ({ name, valueFrom: { secretKeyRef: { name: secret, key: "password" } } });

test("variables and arguments are worked out as the kubelet does", () => {
  const container = {
    envFrom: [{ configMapRef: { name: "settings" }, prefix: "APP_" }],
    env: [
      fromSecret("A", "login"),
      fromSecret("B", "absent"),
      { name: "URL", value: "$(A):$(B)@$(APP_HOST)/$(LATER)/$$(A)" },
      { name: "LATER", value: "x" },
    ],
    command: ["serve", "$(LATER)"],
  };
  const { config } = play(manifestOf(container, {}, CONFIG, SECRET), { env: { B: "$(A)" } });
  expect(config.Env).toContain("URL=hunter22:$(A)@db/$(LATER)/$(A)");
  expect([config.Entrypoint, config.Cmd]).toEqual([["serve", "x"], []]);
  expect(play(manifestOf({ args: ["a"] })).config).not.toHaveProperty("Entrypoint");
});

test("what is not reproduced is named", () => {
  const pod = {
    initContainers: [{ name: "migrate" }],
    serviceAccountName: "web",
    volumes: [{ name: "data", persistentVolumeClaim: {} }],
  };
  const { notes } = play(
    manifestOf({ livenessProbe: { grpc: {} }, volumeMounts: [{ name: "data", mountPath: "/d" }] }, pod),
  );
  expect(notes).toEqual([
    "Not reproduced: the container migrate; serviceAccountName; livenessProbe; the contents of the volume data.",
  ]);
});

test("a long sleep is counted in full, and waited out only until routing has caught up", () => {
  const { preStop, hookBudget } = play(
    manifestOf(
      { lifecycle: { preStop: { exec: { command: ["sh", "-c", "sleep 15"] } } } },
      { terminationGracePeriodSeconds: 30 },
    ),
  );
  expect([preStop[0].exec.Cmd, hookBudget]).toEqual([["sh", "-c", "sleep 3"], { graceMs: 30_000, skippedMs: 12_000 }]);
});

test.for([
  ["kind: Service", {}, "holds no Deployment"],
  [
    `${manifestOf()}\n---\n{kind: Pod, metadata: {name: b}}`,
    {},
    "--workload must pick one of those in m.yaml: deployment/web or pod/b",
  ],
  [
    manifestOf({}, { containers: [{ name: "a" }, { name: "b" }] }),
    { container: "c" },
    'names "c", which is none of those in web: a or b',
  ],
  [
    manifestOf({ env: [fromSecret("A", "absent")] }),
    {},
    "lacks the Secret absent, or a key of it. Add that, or give --env A=",
  ],
  [
    manifestOf({}, { volumes: [{ name: "v", hostPath: { path: "/etc" } }] }),
    {},
    "the host path /etc. Add --allow-external",
  ],
  ["kind: Pod\nspec:\n  a: {{ include x }}: [", {}, /line \d.*helm template/],
  [`a: ${"[".repeat(999)}`, {}, "nested over"],
])("manifest %# is refused", ([text, wanted, words]) => {
  expect(() => play(text, wanted)).toThrow(words);
});

describe.skipIf(lacks("engine")).concurrent("the prediction", () => {
  test.for(Object.entries(PAIRS))("for %s", async ([, { manifest, fails }], context) => {
    // The rules about each protocol only add starts here. scripts/cluster runs them all.
    const flags = ["--manifest", "m.yaml", "--only", "signal,exit,http/in-flight,http/new-connections,rollout"];
    const { result, code, stderr } = await testWith(flags, {}, folderWith(context, { "m.yaml": manifest }));
    context
      .expect([code, result.rules.flatMap(({ id, status }) => (status === "fail" ? [id] : []))], stderr)
      .toEqual([fails.length, fails]);
  });

  test("reads standard input, mounts files, calls an httpGet hook, and shares the process namespace", async ({
    expect,
  }) => {
    const container = {
      image: "replaced",
      command: [
        "sh",
        "-c",
        "read a </etc/app/app.conf; read b </run/pw; echo $a $b $$$$ >/scratch/out; read c </scratch/out; echo $c; exec node server.mjs",
      ],
      volumeMounts: [
        { name: "config", mountPath: "/etc/app" },
        { name: "login", mountPath: "/run/pw", subPath: "password" },
        { name: "scratch", mountPath: "/scratch" },
      ],
      lifecycle: { preStop: { httpGet: { path: "/slow", port: "http" } } },
      securityContext: { runAsUser: 1234 },
    };
    const volumes = [
      { name: "config", configMap: { name: "settings" } },
      { name: "login", secret: { secretName: "login" } },
      { name: "scratch", emptyDir: {} },
    ];
    const flags = [
      "--image",
      "gskit-test/reference",
      "--routing-lag",
      "700ms",
      "--only",
      "rollout",
      "--reach",
      "published",
    ];
    const { child, finished } = launch(["test", "--manifest", "-", "--json", "-", ...flags]);
    child.stdin.end(windowsText(manifestOf(container, { volumes, shareProcessNamespace: true }, CONFIG, SECRET)));
    const { code, stdout, stderr } = await finished;
    expect([code, await leftoversOf(child.pid)], stderr).toEqual([0, []]);
    expect(stdout).toMatch(/"x \*\*\* (?!1")\d+"/);
    expect(stderr).toMatch(/Budget: .*hook 1(\.\d)? s/);
  });

  test("a manifest of the wrong shape is wrong usage", async (context) => {
    const { code, stderr } = await gskit(
      ["test", "--manifest", "m.yaml"],
      {},
      folderWith(context, { "m.yaml": manifestOf({ env: { A: "b" } }) }),
    );
    context.expect([code, stderr]).toEqual([2, context.expect.stringContaining("not shaped as Kubernetes wants")]);
  });
});

test.for([
  [
    { lifecycle: { preStop: { sleep: { seconds: "3s" } } } },
    {},
    "lifecycle.preStop.sleep.seconds must be a whole number",
  ],
  [{ lifecycle: { preStop: { sleep: 3 } } }, {}, "preStop.sleep must be a map"],
  [{ lifecycle: { prestop: {} } }, {}, "lifecycle has no prestop, only preStop"],
  [{ env: [null] }, {}, "containers[0].env[0] must be a map"],
  [{}, { terminationGracePeriodSeconds: "30s" }, "terminationGracePeriodSeconds must be a whole number"],
])("what Kubernetes would refuse is refused (%#)", ([container, pod, words]) => {
  expect(() => readWorkload(manifestOf(container, pod), "m.yaml", {})).toThrow(words);
});
