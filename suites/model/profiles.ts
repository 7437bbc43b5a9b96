/** Who gets the stop signal. With `all-awaited`, the platform also waits for every process and not only the first. */
export type Receivers = "first" | "all" | "all-awaited";

/** How one platform stops a server. */
export interface Profile {
  readonly title: string;
  readonly signal: string;
  /** The image's STOPSIGNAL outranks `signal`. */
  readonly honoursImage: boolean;
  readonly receivers: Receivers;
  readonly graceMs: number;
  /** The most that the platform can be set to allow. */
  readonly longestGraceMs?: number;
  /** How long traffic keeps coming after the stop begins. */
  readonly routingLagMs: number;
  readonly secondSignal: "kills" | "ignored";
  /** Rules that are skipped unless required, and why. */
  readonly skips: Readonly<Record<string, string>>;
  readonly remark: string;
}

const docker: Profile = {
  title: "Docker, Compose and Podman",
  signal: "SIGTERM",
  honoursImage: true,
  receivers: "first",
  graceMs: 10_000,
  routingLagMs: 0,
  secondSignal: "kills",
  skips: {},
  remark: "Nothing takes traffic away first. A Compose file's stop_signal and stop_grace_period outrank this profile.",
};

export const profiles = {
  docker,
  kubernetes: {
    ...docker,
    title: "Kubernetes",
    graceMs: 30_000,
    routingLagMs: 2000,
    skips: { "signal/second": "Kubernetes never sends a second signal." },
    remark: "The pod leaves its Service while the signal is being sent, whatever its readiness says.",
  },
  ecs: {
    ...docker,
    title: "Amazon ECS",
    graceMs: 30_000,
    longestGraceMs: 120_000,
    remark: "The task leaves its load balancer before the signal is sent.",
  },
  "cloud-run": {
    ...docker,
    title: "Google Cloud Run",
    honoursImage: false,
    longestGraceMs: 10_000,
    remark: "Requests are usually drained before the signal. STOPSIGNAL is not known to be read, so it is not used.",
  },
  fly: {
    ...docker,
    title: "Fly.io",
    signal: "SIGINT",
    honoursImage: false,
    graceMs: 5000,
    longestGraceMs: 300_000,
    remark: "Give kill_signal as --signal, and kill_timeout as --grace.",
  },
  heroku: {
    ...docker,
    title: "Heroku",
    honoursImage: false,
    receivers: "all",
    graceMs: 30_000,
    longestGraceMs: 30_000,
    secondSignal: "ignored",
    remark: "Every process gets the signal, and may get it more than once.",
  },
  nomad: {
    ...docker,
    title: "Nomad's Docker driver",
    graceMs: 5000,
    remark: "The service is deregistered first. Give kill_signal as --signal, and kill_timeout as --grace.",
  },
  systemd: {
    ...docker,
    title: "systemd",
    honoursImage: false,
    receivers: "all-awaited",
    graceMs: 90_000,
    remark:
      "Every process of the unit gets the signal, and is waited for. For KillMode=mixed, use docker with --grace 90s.",
  },
} as const satisfies Record<string, Profile>;

export type ProfileName = keyof typeof profiles;
export const profileNames = Object.keys(profiles) as ProfileName[];

/** However long its hook took, the kubelet gives a container this long after the signal. */
export const LEAST_GRACE_MS = 2000;
