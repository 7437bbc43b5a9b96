// Run by scripts/cluster/run, beside a real cluster.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import type { Result } from "../../suites/model/result.ts";
import { folderWith } from "../testing/folder.ts";
import { GSKIT, gskit, launch, testWith } from "../testing/gskit.ts";
import { manifestOf, PAIRS } from "../testing/manifests.ts";
import { RUNNER_IMAGE } from "./runner-image.ts";

const MANIFEST = ["--manifest", "deploy.yaml"];
const ON_CLUSTER = [...MANIFEST, "--cluster", "lab", "--runner-image", RUNNER_IMAGE];
const FIXED_BY_ITS_PATCH = "no preStop";
/** `npm test` predicts every pair. */
const pairs = Object.entries(PAIRS).filter(([name]) => (process.env.GSKIT_EVERY_PAIR ? true : name.includes("shell")));

const kubectl = (...args: string[]): string => execFileSync("kubectl", args, { encoding: "utf8" });
const failed = ({ rules }: Result): string[] => rules.flatMap(({ id, status }) => (status === "fail" ? [id] : []));
const namespaceIn = (text: string): string => /namespace (gskit-\w+)/.exec(text)?.[1] ?? "none";

/** A kubeconfig for a new service account. */
function kubeconfigOf(account: string): string {
  kubectl("create", "serviceaccount", account);
  const config = JSON.parse(kubectl("config", "view", "--flatten", "--output", "json"));
  config.users[0].user = { token: kubectl("create", "token", account).trim() };
  return JSON.stringify(config);
}

function predict(folder: string, ...flags: string[]): Result {
  const command = [GSKIT, "test", "--json", "-", ...MANIFEST, ...flags];
  return JSON.parse(
    spawnSync(join(import.meta.dirname, "../with-docker"), command, {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    }).stdout,
  );
}

test.for(pairs)("%s: the prediction and the cluster agree", async ([name, { manifest, fails }], context) => {
  const folder = folderWith(context, { "deploy.yaml": manifest });
  const { result, stderr } = await testWith(ON_CLUSTER, {}, folder);
  const verdict = fails.length > 0 ? "fail" : "pass";
  context.expect([result.verdict, failed(result)], stderr).toEqual([verdict, fails]);
  if (!process.env.GSKIT_EVERY_PAIR) return;
  const predicted = predict(folder);
  context.expect([predicted.verdict, failed(predicted)]).toEqual([verdict, fails]);
  console.log(
    `${name}: ${[predicted, result].map(({ rules, durationMs }) => `${rules.at(-1)?.summary} (${durationMs} ms)`).join(" | ")}`,
  );
});

test("the printed patch turns a rollout that loses requests into one that loses none", async (context) => {
  const only = ["--only", "rollout/no-loss"];
  const [service, deployment = ""] = PAIRS[FIXED_BY_ITS_PATCH]?.manifest.split("---") ?? [];
  const folder = folderWith(context, { "deploy.yaml": `${service}---${deployment}`, "deployment.json": deployment });
  const before = await testWith([...ON_CLUSTER, ...only], {}, folder);
  context.expect(before.others, before.stderr).toEqual({ "rollout/no-loss": "fail" });

  const patch = predict(folder, ...only).rules.find((rule) => rule.patch)?.patch ?? "";
  const patched = kubectl(
    "patch",
    "--local",
    "--filename",
    join(folder, "deployment.json"),
    "--patch",
    patch,
    "--output",
    "yaml",
  );
  writeFileSync(join(folder, "deploy.yaml"), `${service}---\n${patched}`);
  const after = await testWith([...ON_CLUSTER, ...only], {}, folder);
  context
    .expect([after.code, after.rule("rollout/no-loss")?.summary], after.stderr)
    .toEqual([0, context.expect.stringMatching(/^All \d{3,} requests through a Service/)]);
  context.expect(kubectl("get", "namespaces")).not.toContain(namespaceIn(after.stderr));
});

describe.concurrent("trouble", () => {
  test.for([
    [manifestOf({ image: "no/such-image" }), "cannot pull the image no/such-image"],
    [manifestOf({}, { nodeSelector: { no: "such-node" } }), "cannot schedule the pod"],
  ])("%#: a pod that cannot run gets a clear message", async ([manifest = "", words = ""], context) => {
    const { code, stderr } = await gskit(["test", ...ON_CLUSTER], {}, folderWith(context, { "deploy.yaml": manifest }));
    context.expect([code, stderr]).toEqual([4, context.expect.stringContaining(words)]);
  });

  test("so does a forbidden call, and a context that does not exist", async (context) => {
    const folder = folderWith(context, { "deploy.yaml": manifestOf(), config: kubeconfigOf("nobody") });
    const forbidden = await gskit(["test", ...ON_CLUSTER], { KUBECONFIG: join(folder, "config") }, folder);
    context
      .expect([forbidden.code, forbidden.stderr])
      .toEqual([4, context.expect.stringContaining("does not let gskit create a Namespace")]);
    const unknown = await gskit(["test", ...MANIFEST, "--cluster", "prod"], {}, folder);
    context
      .expect([unknown.code, unknown.stderr])
      .toEqual([2, context.expect.stringContaining("the kubeconfig has lab")]);
  });

  test("the permissions in the docs are enough, even to clean up after SIGKILL", async (context) => {
    const table = readFileSync("docs/kubernetes.md", "utf8").replace(/.*### Permissions|\n## .*/gs, "");
    const rules = [...table.matchAll(/^\| (`.*?) +\| (.*?) +\|$/gm)].map(([, names = "", verbs = ""]) => ({
      apiGroups: ["*"],
      resources: names.match(/(?<=`)[\w/]+(?=`)/g),
      verbs: verbs.split(", "),
    }));
    const role = {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: "tester" },
      rules,
    };
    const folder = folderWith(context, {
      "deploy.yaml": manifestOf(),
      role: JSON.stringify(role),
      config: kubeconfigOf("tester"),
    });
    kubectl("create", "--filename", join(folder, "role"));
    kubectl("create", "clusterrolebinding", "tester", "--clusterrole=tester", "--serviceaccount=default:tester");
    const { child, finished, untilItSays } = launch(
      ["test", ...ON_CLUSTER],
      { KUBECONFIG: join(folder, "config") },
      folder,
    );
    await untilItSays(/stuck: ready/);
    child.kill("SIGKILL");
    const namespace = namespaceIn((await finished).stderr);
    await context.expect
      .poll(() => kubectl("get", "namespaces"), { timeout: 60_000, interval: 500 })
      .not.toContain(namespace);
  });

  test("it applies only what the pod needs, and Ctrl-C removes that", async (context) => {
    const named = (kind: string, name: string): object => ({
      apiVersion: "v1",
      kind,
      metadata: { name, namespace: "default" },
    });
    const others = [
      named("ConfigMap", "used"),
      named("ConfigMap", "unused"),
      named("Ingress", "web"),
      named("ClusterRole", "web"),
    ];
    const folder = folderWith(context, {
      "deploy.yaml": manifestOf({ envFrom: [{ configMapRef: { name: "used" } }] }, {}, ...others),
    });
    const { child, finished, untilItSays } = launch(["test", ...ON_CLUSTER], {}, folder);
    await untilItSays(/stuck: ready/);
    const applied = kubectl("get", "configmaps,ingresses,clusterroles", "--all-namespaces", "--no-headers");
    child.kill("SIGINT");
    const { code, stderr } = await finished;
    context
      .expect(applied.match(/^.*\/(used|unused|web) /gm)?.map((line) => line.trim().split(/\s+/)))
      .toEqual([[namespaceIn(stderr), "configmap/used"]]);
    context.expect([code, kubectl("get", "namespaces").includes(namespaceIn(stderr))]).toEqual([130, false]);
  });
});
