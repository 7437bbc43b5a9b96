import { RunError, UsageError } from "../../../suites/model/errors.ts";
import type { Output, RunContext } from "../../../suites/model/surroundings.ts";
import { listOf } from "../../../suites/model/words.ts";
import type { Engine } from "../container/engine.ts";
import { lastLines, runProgram } from "../program.ts";
import type { Project } from "./model.ts";

/** They would pick other files or services, or remove what they take for orphans. */
const UNWANTED = ["COMPOSE_FILE", "COMPOSE_PROFILES", "COMPOSE_REMOVE_ORPHANS", "COMPOSE_COMPATIBILITY"];

const READ_LIMIT_MS = 30_000;
/** Where Compose quotes a value that it could not parse, which is often a password with an odd character. */
const QUOTED_VALUE =
  /(unknown anchor|in variable name|unterminated quoted value|with another \$\.|invalid template:|cannot unmarshal !!\w+).*/s;

/** The Compose program. Only it can read a Compose file as the user's own `up` would. */
export class ComposeClient {
  readonly isStandalone: boolean;
  readonly environment: NodeJS.ProcessEnv;
  readonly #signal: AbortSignal;

  static async find(engine: Engine, { signal }: RunContext): Promise<ComposeClient> {
    const clients = [false, true].map((isStandalone) => new ComposeClient(isStandalone, engine, signal));
    const versions = await Promise.all(clients.map((client) => client.run(["version", "--short"])));
    const found = clients[versions.findIndex(({ status, stdout }) => status === 0 && !/^v?1\./.test(stdout))];
    if (!found)
      throw new RunError("--compose needs Docker Compose 2 or later, as `docker compose` or `docker-compose`.");
    return found;
  }

  private constructor(isStandalone: boolean, engine: Engine, signal: AbortSignal) {
    this.isStandalone = isStandalone;
    this.environment = {
      ...Object.fromEntries(UNWANTED.map((name) => [name, undefined])),
      ...engine.clientEnvironment,
    };
    this.#signal = signal;
  }

  run(args: readonly string[], limitMs?: number): Promise<Output> {
    const program = this.isStandalone ? ["docker-compose"] : ["docker", "compose"];
    return runProgram([...program, ...args], { signal: this.#signal, env: this.environment, limitMs });
  }

  /** One service and those that it depends on, with every include, override and variable resolved. */
  async read(files: readonly string[], wanted: string | undefined): Promise<{ project: Project; service: string }> {
    const config = (...args: string[]): Promise<Output> =>
      this.run([...files.map((file) => `--file=${file}`), "--project-name=gskit", ...args], READ_LIMIT_MS).catch(
        (error) => {
          this.#signal.throwIfAborted();
          throw error instanceof RunError
            ? new UsageError(`Compose took over ${READ_LIMIT_MS / 1000} s to read ${listOf(files)}.`)
            : error;
        },
      );
    const refusal = ({ stderr }: Output): UsageError =>
      new UsageError(`Compose cannot read ${listOf(files)}:`, lastLines(stderr.replace(QUOTED_VALUE, "$1 ***")));

    const output = wanted === undefined ? undefined : await config("config", "--format=json", wanted);
    if (wanted && output?.status === 0) return { project: JSON.parse(output.stdout), service: wanted };
    const listing = await config("--profile=*", "config", "--services");
    if (listing.status !== 0) throw refusal(output ?? listing);
    const names = listing.stdout.split("\n").filter(Boolean).sort();
    if (output && names.includes(wanted ?? "")) throw refusal(output);
    if (!wanted && names.length === 1) return this.read(files, names[0]);
    throw new UsageError(
      `--service ${wanted ? `names "${wanted}", but` : "is needed, since"} the project has ${listOf(names) || "no service"}.`,
    );
  }
}
