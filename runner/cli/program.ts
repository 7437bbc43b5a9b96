import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Options as TypedOptions } from "../api/options.ts";
import { flagOf, type OptionSpec } from "../options/spec.ts";
import { CHAOS, optionEntries, REPORTS } from "../options/table.ts";
import type { CertifyOptions } from "./certify-command.ts";

const EXAMPLES = `
Examples:
  gskit test --image myapp
  gskit test --image myapp --slow /report --ws /live --shutdown-timeout 8s
  gskit test --image myapp --env-file .env --html report.html --junit junit.xml
  gskit test --compose compose.yaml --service api --uses /orders
  helm template . | gskit test --manifest - --image myapp
  gskit test --port 3000 -- node server.js
  gskit chaos --image myapp --slow /report --runs 100
  gskit init --image myapp
  gskit explain http/in-flight

Exit codes:
  0  the contract holds    1  a rule failed      2  wrong usage
  3  inconclusive          4  the test could not run`;

function optionFor(key: string, { value, help, group, repeats, default: fallback }: OptionSpec): Option {
  const description = `${help}${repeats ? " (repeatable)" : ""}${fallback ? ` (default: ${fallback})` : ""}`;
  const option = new Option(`${flagOf(key)}${value ? ` <${value}>` : ""}`, description).helpGroup(group ?? "");
  return repeats ? option.argParser((text, earlier: string[] = []) => [...earlier, text]) : option;
}

/** None of these bears on a verdict. */
const CERTIFY_KEYS = ["image", "build", "dockerfile", "buildArg", "env", "readyTimeout", "jobs", "reach"];

function wordsAfterDashes(args: readonly string[]): number {
  return args.includes("--") ? args.length - args.indexOf("--") - 1 : 0;
}

/** A command that takes a target, and every option. */
function addTargetCommand(
  command: Command,
  args: readonly string[],
  act: (options: TypedOptions) => Promise<void>,
  takes: (key: string, spec: OptionSpec) => boolean = (_, { group }) => group !== CHAOS,
): void {
  command.argument("[command...]").action((words: string[], options: TypedOptions) => {
    if (words.length > wordsAfterDashes(args))
      command.error(
        `Unexpected "${words[0]}". Name an image with --image or a target with --target, or put a command after --.`,
      );
    return act({ ...options, command: words });
  });
  for (const [key, spec] of optionEntries) {
    if (spec.scope === "file" || !takes(key, spec)) continue;
    command.addOption(optionFor(key, spec));
    // So that a flag can undo a switch in the file.
    if (!spec.value) command.addOption(new Option(flagOf(key).replace("--", "--no-")).hideHelp());
  }
}

export interface Actions {
  init(options: TypedOptions): Promise<void>;
  chaos(options: TypedOptions): Promise<void>;
  certify(folders: string[], options: CertifyOptions): Promise<void>;
  inCluster(): Promise<void>;
  report(files: string[], outputs: TypedOptions): Promise<void>;
  test(options: TypedOptions): Promise<void>;
  explain(rule: string | undefined): Promise<void>;
}

export function buildProgram(actions: Actions, args: readonly string[]): Command {
  const program = new Command("gskit")
    .description("Starts a server, stops it as its platform would, and checks that no work is lost.")
    .version(manifest.version)
    .addHelpText("afterAll", EXAMPLES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const test = program
    .command("test")
    .summary("test an image, a Compose service or a local command")
    .description("Test how a server or a worker shuts down. Each option is also a key of gskit.yaml.")
    .usage(
      "--image IMAGE | --build DIR | --compose FILE --service NAME | --manifest FILE [options] [-- COMMAND...]\n       gskit test [options] -- COMMAND...",
    );
  addTargetCommand(test, args, actions.test);

  const chaos = program
    .command("chaos")
    .summary("stop it again and again under traffic, to find races")
    .description(
      "Stop a target again and again under live traffic, in ways drawn from a seed, and account for every request.",
    )
    .usage("--image IMAGE [--seed N] [--runs N] [--replay FILE] [options]");
  addTargetCommand(chaos, args, actions.chaos, (key) => key !== "repeat");

  const certify = program
    .command("certify")
    .summary("hold framework adapters to the fixed contract")
    .description(
      "Run the contract several times, and a short chaos campaign, and write a certificate and a badge. No configuration file is read.",
    )
    .usage("ADAPTER_DIR... [options]\n       gskit certify --image IMAGE [options] [-- COMMAND...]")
    .argument("[adapter...]")
    .option("--protocols <LIST>", "what --image claims: http, websocket, sse, http2, grpc, mcp (default: found out)")
    .option("--framework <NAME>", "what --image is, for the certificate")
    .option("--framework-version <VERSION>", "its version")
    .option("--variant <NAME>", "only this variant of each adapter")
    .option("--out <DIR>", "where certificates and badges go", "gskit-certificates")
    .action((words: string[], options: CertifyOptions) => {
      const folders = words.slice(0, words.length - wordsAfterDashes(args));
      return actions.certify(folders, { ...options, command: words.slice(folders.length) });
    });
  for (const [key, spec] of optionEntries)
    if (CERTIFY_KEYS.includes(key) || spec.group === REPORTS) certify.addOption(optionFor(key, spec));

  const init = program
    .command("init")
    .summary("look at a target, and write a gskit.yaml for it")
    .description(
      "Start a target, and write a gskit.yaml from these options and from what it speaks. With none named, it tries this folder's Compose file or Dockerfile.",
    );
  addTargetCommand(init, args, actions.init);

  const report = program
    .command("report")
    .summary("render saved results again, or merge those of several shards")
    .description(
      "Render the results that --json saved, in any format and with no engine. The exit code is that of the results.",
    )
    .argument("<result.json...>")
    .action(actions.report);
  for (const [key, spec] of optionEntries) if (spec.group === REPORTS) report.addOption(optionFor(key, spec));

  program.command("in-cluster", { hidden: true }).action(actions.inCluster);

  program
    .command("explain")
    .description("describe a rule or a profile, or list them all")
    .argument("[name]")
    .action(actions.explain);
  return program;
}
