import { UsageError } from "../../../suites/model/errors.ts";
import { listOf } from "../../../suites/model/words.ts";

/** A scalar, a list of one shape, or a map. A map may have other keys, unless it is `CLOSED`. */
type Shape = keyof typeof SCALARS | readonly [Shape] | { readonly [key: string]: Shape; readonly [CLOSED]?: true };

const CLOSED = Symbol("closed");
const SCALARS = {
  "a whole number": (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0,
  "text, in quotes if it looks like anything else": (value: unknown): boolean => typeof value === "string",
  "a port's number or name": (value: unknown): boolean => typeof value === "string" || Number.isInteger(value),
};
const WHOLE = "a whole number";
const TEXT = "text, in quotes if it looks like anything else";
const PORT = "a port's number or name";

const NAMED: Shape = { name: TEXT };
const ACTIONS = {
  exec: { command: [TEXT], [CLOSED]: true },
  httpGet: {
    path: TEXT,
    port: PORT,
    host: TEXT,
    scheme: TEXT,
    httpHeaders: [{ name: TEXT, value: TEXT }],
    [CLOSED]: true,
  },
  tcpSocket: { port: PORT },
} as const;
const HOOK: Shape = { ...ACTIONS, sleep: { seconds: WHOLE, [CLOSED]: true }, [CLOSED]: true };
const CONTAINER: Shape = {
  name: TEXT,
  image: TEXT,
  command: [TEXT],
  args: [TEXT],
  env: [{ name: TEXT, value: TEXT, valueFrom: {} }],
  envFrom: [{ configMapRef: NAMED, secretRef: NAMED }],
  ports: [{ name: TEXT, containerPort: WHOLE }],
  volumeMounts: [{ name: TEXT, mountPath: TEXT }],
  lifecycle: { preStop: HOOK, postStart: HOOK, stopSignal: TEXT, [CLOSED]: true },
  readinessProbe: ACTIONS,
  startupProbe: ACTIONS,
};
const POD: Shape = { terminationGracePeriodSeconds: WHOLE, containers: [CONTAINER], volumes: [NAMED] };

function problemIn(value: unknown, shape: Shape, path: string): string | undefined {
  if (typeof shape === "string") return SCALARS[shape](value) ? undefined : `${path} must be ${shape}`;
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return `${path} must be a list`;
    return value.map((each, index) => problemIn(each, shape[0], `${path}[${index}]`)).find(Boolean);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return `${path} must be a map`;
  const fields = new Map(Object.entries(shape));
  return Object.entries(value)
    .map(([key, each]) => {
      const field = fields.get(key);
      if (field) return each === null ? undefined : problemIn(each, field, `${path}.${key}`);
      return CLOSED in shape ? `${path} has no ${key}, only ${listOf([...fields.keys()], "or")}` : undefined;
    })
    .find(Boolean);
}

/** Refuses what Kubernetes would, among the fields that a verdict rests on: `3s` for seconds would otherwise be no time at all. */
export function requirePodShape(spec: unknown, where: string): void {
  const problem = problemIn(spec, POD, "spec");
  if (problem) throw new UsageError(`${where} is not shaped as Kubernetes wants: the pod's ${problem}.`);
}
