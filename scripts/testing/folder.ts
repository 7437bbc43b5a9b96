import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "vitest";

/** A folder with these files, which is removed when the test ends. */
export function folderWith(
  { onTestFinished }: Pick<TestContext, "onTestFinished">,
  files: Readonly<Record<string, string | Buffer>> = {},
): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gskit-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** As a Windows editor saves it. */
export function windowsText(text: string): string {
  return `\ufeff${text.replaceAll("\n", "\r\n")}`;
}
