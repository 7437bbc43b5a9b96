import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { inTemporaryFolder } from "../testing/base-images.ts";
import { GSKIT } from "../testing/gskit.ts";
import { REFERENCE_IMAGE } from "../testing/images.ts";
import { compare } from "./compare.ts";

/** Each interface, with one target and with ten. */
export function timeInterfaces(): Promise<void> {
  return inTemporaryFolder(async (folder) => {
    const write = (name: string, text: string): string => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    };
    for (const size of [1, 10]) {
      const targets = Array.from({ length: size }, (_, index) => [`t${index}`, { image: REFERENCE_IMAGE }]);
      const config = write("gskit.json", JSON.stringify({ targets: Object.fromEntries(targets) }));
      const options = JSON.stringify({ config });
      const api = write(
        "api.mjs",
        `import { checkAll } from "${resolve("dist/index.js")}"; await checkAll(${options});`,
      );
      write(
        "a.test.mjs",
        `import { testShutdown } from "${resolve("dist/vitest.js")}"; await testShutdown(${options});`,
      );
      const adapters = targets.map(([framework]) =>
        write(
          `${framework}.yaml`,
          JSON.stringify({ framework, version: 1, image: REFERENCE_IMAGE, protocols: ["http", "websocket"] }),
        ),
      );
      const result = join(folder, "result.json");
      compare(`${size} of the reference server`, {
        command: [GSKIT, "test", "--config", config, "--json", result],
        API: ["node", api],
        vitest: ["node_modules/.bin/vitest", "run", "--root", folder],
        "report, as HTML": [GSKIT, "report", result, "--html", join(folder, "report.html")],
        [`chaos, ${10 * size} runs`]: [
          GSKIT,
          "chaos",
          "--image",
          REFERENCE_IMAGE,
          "--seed",
          "1",
          "--runs",
          `${10 * size}`,
        ],
        certify: [GSKIT, "certify", ...adapters, "--out", join(folder, "certificates")],
      });
    }
  });
}
