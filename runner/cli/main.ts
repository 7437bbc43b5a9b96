import { CommanderError } from "commander";
import { GskitError, messageOf, UsageError } from "../../suites/model/errors.ts";
import { EXIT_CODES } from "../policy.ts";
import { complain } from "./complain.ts";
import { Interrupted } from "./interruption.ts";
import { buildProgram } from "./program.ts";

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    // An unknown `--flag=value` may carry a secret.
    const message = error.message
      .replace(/^error: /, "")
      .replace(/=.*'/, "'")
      .replace("\n", " ");
    if (error.code !== "commander.help") complain(message);
    return EXIT_CODES.usage;
  }
  if (error instanceof Interrupted) {
    complain(error.message);
    return error.exitCode;
  }
  if (error instanceof GskitError) complain(error.message, error.details);
  else
    complain(
      `An internal error, which is a bug in gskit: ${messageOf(error)}`,
      (error as Error).stack?.split("\n").slice(1),
    );
  return error instanceof UsageError ? EXIT_CODES.usage : EXIT_CODES.couldNotRun;
}

/** Waits for both streams, since `process.exit` drops what a pipe has not taken yet. */
async function exit(code: number): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  process.exit(code);
}

// A reader that leaves early, such as `head`, must not stop the cleanup.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const args = process.argv.slice(2);
const program = buildProgram(
  {
    test: async (options) => exit(await (await import("./test-command.ts")).runTest(options)),
    init: async (options) => (await import("./init-command.ts")).runInit(options).then(() => exit(0)),
    report: async (files, outputs) => exit(await (await import("./report-command.ts")).runReport(files, outputs)),
    chaos: async (options) => exit(await (await import("./chaos-command.ts")).runChaos(options)),
    inCluster: async () => (await import("../cluster/inside.ts")).runInCluster().then(() => exit(0)),
    certify: async (folders, options) =>
      exit(await (await import("./certify-command.ts")).runCertify(folders, options)),
    explain: async (rule) => (await import("./explain-command.ts")).runExplain(rule),
  },
  args,
);
await program.parseAsync(args, { from: "user" }).catch((error) => exit(exitCodeFor(error)));
