import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "../../scripts/testing/chromium.ts";
import { folderWith } from "../../scripts/testing/folder.ts";
import { gskit } from "../../scripts/testing/gskit.ts";
import { lacks } from "../../scripts/testing/needs.ts";
import { SLOW, story } from "../../scripts/testing/story.ts";
import { merge } from "../../suites/model/merged.ts";

const SOCKET = { purpose: "websocket", method: "GET", path: "/ws" };
const TARGET = {
  kind: "container",
  name: "myapp",
  profile: "docker",
  stopSignal: "SIGTERM",
  receivers: "first",
  graceMs: 10_000,
  routingLagMs: 0,
  secondSignal: "kills",
  dependencies: [],
};
const STOP = { beganAt: 0, listenerClosedAt: 200, drainedAt: 900, endedAt: 1000, ending: "exit", graceEndsAt: 10_000 };

function runOf({ scenarios, events }, stop = STOP) {
  return { scenario: scenarios.join("+"), stop, events };
}

function resultOf(fields) {
  const empty = { rules: [], runs: [], found: [], untested: [], notes: [] };
  return { schemaVersion: 1, verdict: "fail", target: TARGET, durationMs: 4000, ...empty, ...fields };
}

/** Cites the signal, and the last cut in the run. */
function failure(id, runs, run, fields = {}) {
  const { events } = runs[run];
  const cited = [events.findIndex(({ type }) => type === "signal"), events.findLastIndex((e) => e.outcome === "cut")];
  return {
    id,
    status: "fail",
    summary: `${id} is broken.`,
    advice: { id: "cause", cause: `The cause of ${id}.`, fix: `The fix of ${id}.` },
    reproduce: `gskit test --only ${id}`,
    evidence: cited.map((event) => ({ run, event })),
    ...fields,
  };
}

function withSockets(amount) {
  const { scenarios, events } = story("websockets").exit(1000);
  for (let exchange = 100; exchange < 100 + amount; exchange++)
    events.push(
      { at: -100, type: "request", exchange, ...SOCKET },
      { at: -99, type: "connected", exchange },
      { at: -98, type: "response", exchange, status: 101 },
      { at: 10 + (exchange * 800) / (100 + amount), type: "end", exchange, outcome: "cut", bytes: 0 },
    );
  return runOf({ scenarios, events: events.sort((a, b) => a.at - b.at) });
}

function twoFailures(sockets = 40) {
  const drain = story("upload", "drain")
    .exchange(SLOW, { to: 900 })
    .probes(0, 200, 404)
    .probes(200, 900, "refused")
    .at(20, { type: "log", stream: "stdout", text: "closing the pool" })
    .exit(1000);
  const runs = [runOf(drain), withSockets(sockets)];
  const passed = { id: "exit/status", status: "pass", summary: "It exited with status 0." };
  const skipped = { id: "sse/end", status: "skip", summary: "Not selected." };
  const rules = [passed, skipped, failure("http/in-flight", runs, 0), failure("websocket/close-frame", runs, 1)];
  return resultOf({ runs, rules });
}

describe.skipIf(lacks("chromium")).concurrent("the HTML report", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  /** Every page is also checked for requests, dialogs, errors and breaches of its policy. */
  async function open(context, results, { fragment = "", ...options } = {}) {
    const folder = folderWith(context, { "result.json": JSON.stringify(merge(results)) });
    const { stderr } = await gskit(["report", "result.json", "--html", "report.html"], {}, folder);
    expect(stderr).toBe("");
    const file = join(folder, "report.html");
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    const problems = [];
    page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
    for (const type of ["console", "pageerror", "dialog"])
      page.on(type, (what) => problems.push(what.text?.() ?? what));
    context.onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url + fragment);
    return { page, source: readFileSync(file, "utf8") };
  }

  const byId = (page, id) => page.locator(`[id="${id}"]`);
  const labels = (rows) => rows.evaluateAll((all) => all.map((row) => row.ariaLabel));
  const evidence = (page) => () => labels(page.locator(".row.evidence"));
  const active = async (page) => (await labels(page.locator(".row[aria-selected]")))[0];
  const ticks = (run) => run.locator(".tick").allTextContents();
  const isOnScreen = (locator) =>
    locator.evaluate((element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 30, top + height / 2));
    });
  const press = async (page, ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const IN_FLIGHT = ["Server, exit 0, +1 s, evidence", "GET /slow, cut, +900 ms, evidence"];
  const CLOSE_FRAME = [IN_FLIGHT[0], expect.stringMatching(/^GET \/ws, cut, no Close frame, .*evidence$/)];

  test("selecting a failure highlights its evidence, and the first is selected at once", async (context) => {
    const { expect } = context;
    const { page } = await open(context, [twoFailures()], { viewport: { width: 1400, height: 600 } });
    expect(await evidence(page)()).toEqual(IN_FLIGHT);
    expect(await page.locator(".pin text").allTextContents()).toEqual(["1", "2"]);

    await page.getByText("websocket/close-frame is broken.").click();
    await expect.poll(evidence(page)).toEqual(CLOSE_FRAME);
    expect(page.url()).toMatch(/#rule:websocket\/close-frame$/);
    expect(await isOnScreen(page.locator(".row.evidence").last())).toBe(true);
    expect(await page.getByText("The fix of websocket/close-frame.").isVisible()).toBe(true);

    const command = page.locator("[aria-current=true] .command");
    await command.click();
    expect(await page.evaluate(() => String(getSelection()).trim())).toBe("gskit test --only websocket/close-frame");

    await page.goBack();
    await expect.poll(evidence(page)).toEqual(IN_FLIGHT);
  });

  test("with no script, it still has the advice, the budget and the timelines", async (context) => {
    const { expect } = context;
    const { page } = await open(context, [twoFailures()], { javaScriptEnabled: false });
    expect(await page.getByText("The fix of websocket/close-frame.").isVisible()).toBe(true);
    const run = byId(page, "run:upload+drain");
    expect((await run.locator(".budget").innerText()).replace(/\s+/g, " ")).toBe(
      "Used 1 s of 10 s of grace still serving 200 ms draining 700 ms cleaning up 100 ms to spare 9 s",
    );
    for (const text of ["SIGTERM", "listener closed", "exit 0", "grace ends +10 s", "served → refused", "closing the"])
      expect(await run.locator(".timeline").textContent()).toContain(text);
    expect(await run.locator(".row.evidence").count()).toBe(2);
    expect(await page.getByRole("button").count()).toBe(0);
  });

  test("a keyboard selects, unfolds, inspects and zooms, and so does a mouse", async (context) => {
    const { expect } = context;
    const { page } = await open(context, [twoFailures()]);
    // Past the theme, the first rule and its two pieces of evidence.
    await press(page, "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
    await expect.poll(evidence(page)).toEqual(CLOSE_FRAME);

    const run = byId(page, "run:websockets");
    await run.getByRole("button", { name: "Zoom in" }).focus();
    await press(page, "Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown");
    expect(await active(page)).toMatch(/^GET \/ws, cut/);
    expect(await run.locator(".inspector").innerText()).toContain("gets 101");
    await press(page, "ArrowLeft");
    expect(await active(page)).toMatch(/^GET \/ws, ×39/);

    const atFirst = await ticks(run);
    await press(page, "2");
    expect(await ticks(run)).toContain("+10 s");
    for (const key of ["+", "-", "Shift+ArrowRight"]) {
      await press(page, "1", key);
      expect(await ticks(run), key).not.toEqual(atFirst);
    }

    await run.getByRole("button", { name: "Stop" }).click();
    expect(await ticks(run)).toEqual(atFirst);
    const { x, y } = await run.locator(".of-group .track").boundingBox();
    await page.mouse.move(x + 200, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 300, y + 10);
    await page.mouse.up();
    expect(await ticks(run)).not.toContain("0");
    expect(await run.locator("[aria-expanded=true]").count()).toBe(0);
    await run.locator(".of-group .label").click();
    expect(await run.locator("[aria-expanded=true]").count()).toBe(1);
  });

  test("it follows the system's theme until told otherwise, and fits a phone", async (context) => {
    const { expect } = context;
    const { page } = await open(context, [twoFailures()], {
      colorScheme: "dark",
      viewport: { width: 400, height: 800 },
    });
    const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
    expect(await brightness()).toBeLessThan(50);
    await page.getByRole("button", { name: "Dark", pressed: true }).click();
    expect(await brightness()).toBeGreaterThan(200);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
  });

  test("of several targets, failures come first, and a fragment leads to any rule or run", async (context) => {
    const { expect } = context;
    const named = (id, result) => ({ ...result, target: { ...TARGET, id } });
    const api = twoFailures();
    api.runs.push(api.runs[1], { scenario: "unsignalled", events: [] });
    const error = { message: "No such image.", details: ["Check its name."] };
    const results = [
      named("web", resultOf({ verdict: "pass", rules: [{ id: "exit/status", status: "pass", summary: "" }] })),
      named("gone", resultOf({ verdict: "inconclusive", error })),
      named("my api", api),
    ];
    const { page } = await open(context, results, { fragment: "#my-api:rule:websocket/close-frame" });
    expect(await page.locator(".overview th").allTextContents()).toEqual(["my api", "gone", "web"]);
    expect(await byId(page, "target:gone").innerText()).toContain("Check its name.");
    expect(await evidence(page)()).toEqual(CLOSE_FRAME);
    for (const id of ["my-api:run:websockets~2", "my-api:rule:sse/end"]) {
      await page.goto(page.url().replace(/#.*/, `#${id}`));
      await expect.poll(() => isOnScreen(byId(page, id)), { message: id }).toBe(true);
    }
  });

  test("hostile text stays text, wherever it is", async (context) => {
    const { expect } = context;
    const text = `"'></script></title></pre><img src=x onerror=alert(1)><!--]]>&amp;[a](b)\x1b[31m\0\u202e\ud800\n::error::x`;
    const timeline = story(text)
      .signal(5, text)
      .exchange({ purpose: text, method: text, path: text }, { to: 900 })
      .at(800, { type: "goodbye", exchange: 3, text })
      .at(10, { type: "log", stream: "stderr", text })
      .at(20, { type: "milestone", name: text })
      .exit(1000);
    const runs = [runOf(timeline)];
    const advice = { id: text, cause: text, fix: `\`${text}\`` };
    const rule = failure(text, runs, 0, { advice, known: { reason: text }, tree: [{ depth: 0, command: text }] });
    const target = { ...TARGET, name: text, stopSignal: text, dependencies: [text] };
    const lists = { notes: [text], stale: [text], found: [text], untested: [text] };
    const rules = [{ ...rule, afterFix: { summary: text, rules: [rule] } }];
    const { page, source } = await open(context, [
      resultOf({ target, runs, rules, ...lists }),
      resultOf({ target: { ...target, id: `${text}2` }, error: { message: text, details: [text] } }),
    ]);
    expect(source.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]|<img/u);
    expect(source).not.toMatch(/^\s*::/m);

    await page.getByRole("tree").focus();
    for (const key of ["Home", "ArrowDown", "End"]) {
      await press(page, key);
      expect(await page.locator(".inspector").innerText()).toContain("<img src=x onerror=alert(1)><!--]]>&amp;");
      expect(await page.locator("img, [onerror], a:not([href^='#'])").count()).toBe(0);
    }
    expect(await page.locator("script").count()).toBe(2);
  });

  test("each of 10,000 connections can be reached, and the page stays small", async (context) => {
    const { expect } = context;
    const { page } = await open(context, [twoFailures(10_000)], { fragment: "#run:websockets" });
    const run = byId(page, "run:websockets");
    await run.locator(".of-group .label").click();
    await press(page, "End", "ArrowUp");
    const row = run.locator("[aria-selected]");
    expect(await row.getAttribute("aria-posinset")).toBe("9999");
    expect(await isOnScreen(row)).toBe(true);

    await run.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight / 2));
    await run.locator("[aria-posinset='5005']").waitFor();
    expect(await page.locator("*").count()).toBeLessThan(2000);
  });
});
