// Made from runner/options/table.ts by `npm run schemas`.

/** The options of `gskit test`. A TIME is text with a unit, such as "10s". */
export interface Options {
  /** IMAGE: an image, pulled if missing */
  readonly image?: string | undefined;
  /** DIR: a folder to build an image from */
  readonly build?: string | undefined;
  /** FILE: the Dockerfile for --build */
  readonly dockerfile?: string | undefined;
  /** K=V: an argument for --build */
  readonly buildArg?:
    | Readonly<Record<string, string | number | boolean | undefined>>
    | readonly string[]
    | string
    | undefined;
  /** NAME: the stage for --build to stop at */
  readonly buildStage?: string | undefined;
  /** FILE: a Compose file */
  readonly compose?: readonly string[] | string | undefined;
  /** NAME: the service in it to test */
  readonly service?: string | undefined;
  /** FILE: Kubernetes manifests, or - for standard input */
  readonly manifest?: string | undefined;
  /** NAME: the workload in them to test, or KIND/NAME */
  readonly workload?: string | undefined;
  /** NAME: the container in it to test */
  readonly container?: string | undefined;
  /** CONTEXT: test the manifest on the cluster of this kubeconfig context */
  readonly cluster?: string | undefined;
  /** IMAGE: gskit's own image, where that cluster can pull it (default: gskit) */
  readonly runnerImage?: string | undefined;
  /** let a Compose file or a manifest reach outside hosts, external volumes and the host */
  readonly allowExternal?: boolean | undefined;
  /** FILE: a configuration file, or none (default: gskit.yaml, if it is here) */
  readonly config?: string | undefined;
  /** NAME: one of the file's targets (default: all) */
  readonly target?: readonly string[] | string | undefined;
  /** containers that the target needs, by host name */
  readonly dependencies?:
    | Readonly<
        Record<
          string,
          {
            /** IMAGE: its image, pulled if missing */
            readonly image?: string | undefined;
            /** PORT: the port that it serves on (default: the one that it exposes) */
            readonly port?: number | string | undefined;
            /** replaces the image's command */
            readonly command?: readonly string[] | string | undefined;
            /** K=V: an environment variable */
            readonly env?:
              | Readonly<Record<string, string | number | boolean | undefined>>
              | readonly string[]
              | string
              | undefined;
            /** FILE: a file of environment variables */
            readonly envFile?: readonly string[] | string | undefined;
            /** COMMAND: replaces the image's entrypoint */
            readonly entrypoint?: readonly string[] | string | undefined;
            /** USER: the container's user, or user:group */
            readonly user?: string | undefined;
            /** SRC:DST: a folder, file or volume, as for docker run --volume */
            readonly mount?: readonly string[] | string | undefined;
            /** TEXT: it is ready once it logs this text or /regex/ */
            readonly readyLog?: string | undefined;
            /** COMMAND: it is ready once this succeeds inside it */
            readonly readyCommand?: string | undefined;
          }
        >
      >
    | undefined;
  /** the local command to test, or the container's command */
  readonly command?: readonly string[] | string | undefined;
  /** K=V: an environment variable */
  readonly env?:
    | Readonly<Record<string, string | number | boolean | undefined>>
    | readonly string[]
    | string
    | undefined;
  /** FILE: a file of environment variables */
  readonly envFile?: readonly string[] | string | undefined;
  /** COMMAND: replaces the image's entrypoint */
  readonly entrypoint?: readonly string[] | string | undefined;
  /** USER: the container's user, or user:group */
  readonly user?: string | undefined;
  /** SRC:DST: a folder, file or volume, as for docker run --volume */
  readonly mount?: readonly string[] | string | undefined;
  /** TEXT: it is ready once it logs this text or /regex/ */
  readonly readyLog?: string | undefined;
  /** DIR: the folder to start in */
  readonly workdir?: string | undefined;
  /** run an init as PID 1, like docker run --init */
  readonly init?: boolean | undefined;
  /** NAME: an existing network to join, or host */
  readonly network?: string | undefined;
  /** OS/ARCH: the platform to pull or build for */
  readonly platform?: string | undefined;
  /** N: a limit on cores */
  readonly cpus?: number | string | undefined;
  /** SIZE: a limit on memory, such as 512m */
  readonly memory?: string | undefined;
  /** STEP: a migration or a login; 'NAME = STEP' keeps its result as {{NAME}} */
  readonly setup?: readonly string[] | string | undefined;
  /** PORT: the port that it serves on, or none (default: found out) */
  readonly port?: number | string | undefined;
  /** PATH: the readiness route (default: any answer below 500 on /) */
  readonly ready?: string | undefined;
  /** TIME: how long it may take to get ready (default: 120s) */
  readonly readyTimeout?: string | undefined;
  /** it is ready once its HEALTHCHECK passes */
  readonly readyHealthcheck?: boolean | undefined;
  /** 'K: V': a header for hinted routes and --ready */
  readonly header?:
    | Readonly<Record<string, string | number | boolean | undefined>>
    | readonly string[]
    | string
    | undefined;
  /** speak TLS, and accept any certificate (default: found out) */
  readonly tls?: boolean | undefined;
  /** FILE: speak TLS, and verify the certificate against this file */
  readonly ca?: string | undefined;
  /** ROUTE: answers after a second or two */
  readonly slow?: string | undefined;
  /** ROUTE: never answers */
  readonly hang?: string | undefined;
  /** ROUTE: reads a request body */
  readonly upload?: string | undefined;
  /** ROUTE: sends 16 MiB or more */
  readonly download?: string | undefined;
  /** PATH: upgrades to a WebSocket, or is Socket.IO's */
  readonly ws?: string | undefined;
  /** ROUTE: is a stream of server-sent events */
  readonly sse?: string | undefined;
  /** PATH: is an MCP endpoint */
  readonly mcp?: string | undefined;
  /** ROUTE: uses a dependency, such as the database */
  readonly uses?: string | undefined;
  /** METHOD: a slow or streaming package.Service/Method */
  readonly grpc?: readonly string[] | string | undefined;
  /** TEXT: the body for hinted POST and PUT routes, or @FILE */
  readonly body?: string | undefined;
  /** HEX: a serialised message for --grpc, or @FILE (default: empty) */
  readonly grpcPayload?: string | undefined;
  /** NAME: a WebSocket subprotocol */
  readonly wsProtocol?: readonly string[] | string | undefined;
  /** TEXT: a message to send first, such as a login, or @FILE */
  readonly wsMessage?: readonly string[] | string | undefined;
  /** STEP: starts a job; {{id}} is a new number each time */
  readonly jobStart?: string | undefined;
  /** STEP: shows that the job has begun */
  readonly jobBegan?: string | undefined;
  /** STEP: shows that it has finished */
  readonly jobFinished?: string | undefined;
  /** TEXT: text or a /regex/ that a whole cleanup logs, in order */
  readonly cleanupLog?: readonly string[] | string | undefined;
  /** NAME: docker, kubernetes, ecs, cloud-run, fly, heroku, nomad, systemd (default: docker) */
  readonly profile?: "docker" | "kubernetes" | "ecs" | "cloud-run" | "fly" | "heroku" | "nomad" | "systemd" | undefined;
  /** TIME: the time from the stop signal to SIGKILL (default: the profile's) */
  readonly grace?: string | undefined;
  /** TIME: how long a balancer takes to stop routing to it (default: the profile's) */
  readonly routingLag?: string | undefined;
  /** NAME: the stop signal (default: the image's or the profile's) */
  readonly signal?: string | undefined;
  /** TIME: when the server gives up on a stuck request */
  readonly shutdownTimeout?: string | undefined;
  /** MODE: what a second signal does: kills (the default, except on Heroku) or ignored */
  readonly secondSignal?: "kills" | "ignored" | undefined;
  /** RULES: judge only these rules or subjects */
  readonly only?: readonly string[] | string | undefined;
  /** RULES: leave these out */
  readonly skip?: readonly string[] | string | undefined;
  /** RULES: do not pass if these go untested */
  readonly require?: readonly string[] | string | undefined;
  /** fail on warnings */
  readonly strict?: boolean | undefined;
  /** N: run everything this many times (default: 1) */
  readonly repeat?: number | string | undefined;
  /** N: starts side by side; 1 if it cannot run twice at once (default: by CPU and memory) */
  readonly jobs?: number | string | undefined;
  /** MODE: how to reach a container: auto, direct or published (default: auto) */
  readonly reach?: "auto" | "direct" | "published" | undefined;
  /** I/N: test only the Ith of N parts of the file's targets */
  readonly shard?: string | undefined;
  /** RULE=LEVEL: set a rule or a subject to off, warn or error */
  readonly rules?: Readonly<Record<string, "off" | "warn" | "error">> | readonly string[] | string | undefined;
  /** rules that fail today, and do not fail the gate */
  readonly knownFailures?:
    | readonly {
        /** RULE: the id of the rule */
        readonly rule?: string | undefined;
        /** TEXT: why it is accepted for now */
        readonly reason?: string | undefined;
        /** DATE: the last day on which it is accepted, as YYYY-MM-DD */
        readonly expires?: string | undefined;
      }[]
    | undefined;
  /** N: fixes the plans (default: a new one) */
  readonly seed?: number | string | undefined;
  /** N: how many stops (default: 50, or 10 for a replay) */
  readonly runs?: number | string | undefined;
  /** TIME: begin no more stops after this long */
  readonly duration?: string | undefined;
  /** ROUTE: is quick, for the traffic of chaos and of a rollout (default: --uses, or /) */
  readonly load?: string | undefined;
  /** N: the most clients in one stop (default: 32) */
  readonly connections?: number | string | undefined;
  /** N: the most quick requests a second in one stop (default: 300) */
  readonly rate?: number | string | undefined;
  /** also signal it before it is ready */
  readonly duringStartup?: boolean | undefined;
  /** FILE: where a failing plan goes (default: gskit-replay-SEED.json) */
  readonly save?: string | undefined;
  /** FILE: play a saved plan again */
  readonly replay?: string | undefined;
  /** FILE: the result as JSON */
  readonly json?: string | undefined;
  /** FILE: JUnit XML, for Jenkins or GitLab */
  readonly junit?: string | undefined;
  /** FILE: one page with a timeline of every start */
  readonly html?: string | undefined;
  /** FILE: a summary for a pull request */
  readonly markdown?: string | undefined;
}
