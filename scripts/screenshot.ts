// Makes docs/report.png from a real run. It needs a build, and Chromium on the PATH.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./testing/chromium.ts";
import { gskit } from "./testing/gskit.ts";

const PICTURE = "docs/report.png";
const MOST_BYTES = 250_000;
const TEST = "test --env FAULT=no-close-frame,cuts-sse --slow /slow".split(" ");

const folder = mkdtempSync(join(tmpdir(), "gskit-"));
const browser = await launchChromium();
try {
  const report = join(folder, "report.html");
  const { code, stderr } = await gskit([...TEST, "--html", report, "--", "node", "dist/reference/faulty.mjs"]);
  if (code !== 1) throw new Error(`The faulty server should fail, but gskit exited with ${code}:\n${stderr}`);
  const page = await browser.newPage({ viewport: { width: 1360, height: 1040 }, colorScheme: "light" });
  await page.goto(pathToFileURL(report).href);
  await page.locator(".zoom [aria-pressed=true]").nth(1).waitFor();
  await page.screenshot({ path: PICTURE });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
const { size } = statSync(PICTURE);
if (size > MOST_BYTES) throw new Error(`${PICTURE} has ${size} bytes, and may have ${MOST_BYTES}.`);
