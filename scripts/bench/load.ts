// Compares the cost of gskit's load with k6's and autocannon's, on one container, and measures its memory.
// Needs GNU time, `k6` and `autocannon` on PATH, and the images that `npm test` builds. Usage: load.ts [SECONDS]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectEngine } from "../../targets/drivers/container/engine.ts";
import { GSKIT } from "../testing/gskit.ts";
import { measure, median, type Usage } from "./measure.ts";

const IMAGE = "gskit-test/reference";
const CONNECTIONS = 50;
const seconds = Number(process.argv[2] ?? 10);
const folder = mkdtempSync(join(tmpdir(), "gskit-"));

type Sample = Usage & { readonly requests: number };

/** A whole `gskit chaos`, with its start-up, its ledger and its report. */
async function gskit(count: number, pauseMs: number, forSeconds: number): Promise<Sample> {
  const plan = {
    seed: 1,
    moment: "settled",
    afterMs: forSeconds * 1000,
    clients: [{ kind: "keep-alive", count, pauseMs }],
    faults: [],
  };
  const file = join(folder, "plan.json");
  writeFileSync(file, JSON.stringify({ replayVersion: 1, seed: 1, rule: "http/in-flight", summary: "", plan }));
  const usage = await measure([
    GSKIT,
    "chaos",
    "--config",
    "none",
    "--image",
    IMAGE,
    "--replay",
    file,
    "--runs",
    "1",
    "--json",
    "-",
  ]);
  return { ...usage, requests: JSON.parse(usage.stdout).requests.completed };
}

async function k6(url: string): Promise<Sample> {
  const script = join(folder, "k6.js");
  writeFileSync(
    script,
    `import http from "k6/http";\nexport default () => void http.get("${url}");\nexport const handleSummary = (data) => ({ stdout: String(data.metrics.http_reqs.values.count) });`,
  );
  const usage = await measure([
    "k6",
    "run",
    "--quiet",
    "--no-usage-report",
    "--vus",
    String(CONNECTIONS),
    "--duration",
    `${seconds}s`,
    script,
  ]);
  return { ...usage, requests: Number(usage.stdout) };
}

async function autocannon(url: string): Promise<Sample> {
  const usage = await measure([
    "autocannon",
    "--json",
    "--connections",
    String(CONNECTIONS),
    "--duration",
    String(seconds),
    url,
  ]);
  return { ...usage, requests: JSON.parse(usage.stdout).requests.total };
}

const { docker } = await connectEngine(process.env);
const server = await docker.createContainer({ Image: IMAGE });
try {
  await server.start();
  const url = `http://${(await server.inspect()).NetworkSettings.Networks.bridge?.IPAddress}:3000/`;
  while (!(await fetch(url).catch(() => undefined))) await sleep(50);
  const tools = { gskit: () => gskit(CONNECTIONS, 0, seconds), k6: () => k6(url), autocannon: () => autocannon(url) };
  const rates: Record<string, number[]> = { gskit: [], k6: [], autocannon: [] };
  for (let round = 0; round < 3; round++) {
    for (const [name, run] of Object.entries(tools)) {
      const { requests, cpuSeconds } = await run();
      rates[name]?.push(requests / cpuSeconds);
    }
  }
  for (const [name, values] of Object.entries(rates))
    console.log(
      `${name}: ${Math.round(median(values))} requests a CPU-second, ${(median(values) / median(rates.k6 ?? [])).toFixed(2)}x k6`,
    );

  for (const [count, pauseMs, time] of [
    [CONNECTIONS, 0, 3],
    [CONNECTIONS, 0, 3 * seconds],
    [10_000, 2000, seconds],
  ] as const) {
    const { requests, peakMegabytes } = await gskit(count, pauseMs, time);
    console.log(`${count} connections, ${requests} requests: ${Math.round(peakMegabytes)} MB at most`);
  }
} finally {
  await server.remove({ force: true });
  rmSync(folder, { recursive: true });
}
