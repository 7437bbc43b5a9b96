import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { flagOf, type OptionSpec, optionEntries, type TypedOptions } from "../options/table.ts";

const EXAMPLES = `
Examples:
  gskit test --image myapp
  gskit test --image myapp --slow /report --ws /live --shutdown-timeout 8s
  gskit test --image myapp --env-file .env --json result.json
  gskit test --port 3000 -- node server.js
  gskit explain http/in-flight

Exit codes:
  0  the contract holds    1  a rule failed      2  wrong usage
  3  inconclusive          4  the test could not run`;

function optionFor(key: string, { value, help, group, repeats, default: fallback }: OptionSpec): Option {
  const description = `${help}${repeats ? " (repeatable)" : ""}${fallback ? ` (default: ${fallback})` : ""}`;
  const option = new Option(`${flagOf(key)}${value ? ` <${value}>` : ""}`, description).helpGroup(group);
  return repeats ? option.argParser((text, earlier: string[] = []) => [...earlier, text]) : option;
}

export interface Actions {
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
    .summary("test an image or a local command")
    .description("Test how an image, or a local command, shuts down.")
    .usage("--image IMAGE [options]\n       gskit test [options] -- COMMAND...")
    .argument("[command...]")
    .action((command: string[], options: TypedOptions) => {
      const afterDashes = args.includes("--") ? args.length - args.indexOf("--") - 1 : 0;
      if (command.length > afterDashes)
        test.error(`Unexpected "${command[0]}". Name an image with --image, or put a command after --.`);
      return actions.test({ ...options, command });
    });
  for (const [key, spec] of optionEntries) test.addOption(optionFor(key, spec));

  program
    .command("explain")
    .description("describe a rule, or list them all")
    .argument("[rule]")
    .action(actions.explain);
  return program;
}
