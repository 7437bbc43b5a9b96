import { PassThrough } from "node:stream";
import {
  ApiException,
  KubeConfig,
  type KubernetesObject,
  KubernetesObjectApi,
  Log,
  Watch,
} from "@kubernetes/client-node";
import { messageOf, RunError, UsageError } from "../../../../suites/model/errors.ts";
import { within } from "../../../../suites/model/waiting.ts";
import { listOf } from "../../../../suites/model/words.ts";

const CALL_LIMIT_MS = 30_000;
const REWATCH_MS = 200;

function reasonOf(error: unknown): string {
  if (!(error instanceof ApiException)) return messageOf(error);
  try {
    return (typeof error.body === "string" ? JSON.parse(error.body) : error.body).message;
  } catch {
    return `it answered ${error.code}`;
  }
}

/** One cluster, and the one namespace in it that gskit may touch. */
export class Cluster {
  readonly namespace: string;
  readonly #config: KubeConfig;
  readonly #objects: KubernetesObjectApi;

  /** The context is always named, so that a test never lands on whichever cluster happens to be current. */
  static named(context: string, namespace: string): Cluster {
    const config = new KubeConfig();
    try {
      config.loadFromDefault();
    } catch (error) {
      throw new UsageError(`--cluster cannot read the kubeconfig: ${messageOf(error).replace(/\n.*/s, "")}.`);
    }
    // With no kubeconfig, the client makes up a context of its own.
    const names = config.getContexts().flatMap(({ name }) => (name === "loaded-context" ? [] : [name]));
    if (!names.includes(context))
      throw new UsageError(`--cluster names "${context}", but the kubeconfig has ${listOf(names) || "no context"}.`);
    config.setCurrentContext(context);
    return new Cluster(config, namespace);
  }

  static fromInside(namespace: string): Cluster {
    const config = new KubeConfig();
    config.loadFromCluster();
    return new Cluster(config, namespace);
  }

  private constructor(config: KubeConfig, namespace: string) {
    this.namespace = namespace;
    this.#config = config;
    this.#objects = KubernetesObjectApi.makeApiClient(config);
  }

  get context(): string {
    return this.#config.getCurrentContext();
  }

  async #ask<T>(action: string, call: Promise<T>, ...tolerated: number[]): Promise<T | undefined> {
    const settled = call.then(
      (value) => ({ value }),
      (error) => {
        const code = error instanceof ApiException ? error.code : 0;
        if (tolerated.includes(code)) return { value: undefined };
        if (code === 401 || code === 403)
          throw new RunError(`The cluster does not let gskit ${action}: ${reasonOf(error)}`, [
            "docs/kubernetes.md lists the permissions that it needs.",
          ]);
        throw new RunError(`The cluster could not ${action}: ${reasonOf(error)}`);
      },
    );
    const answer = await within(CALL_LIMIT_MS, settled);
    if (!answer) throw new RunError(`The cluster did not answer in ${CALL_LIMIT_MS / 1000} s when asked to ${action}.`);
    return answer.value;
  }

  #placed<T extends KubernetesObject>(object: T): T & { metadata: { name: string } } {
    const metadata = {
      name: "",
      ...object.metadata,
      ...(object.kind !== "Namespace" && { namespace: this.namespace }),
    };
    return { ...object, metadata };
  }

  async create<T extends KubernetesObject>(object: T): Promise<T> {
    return (await this.#ask(`create a ${object.kind}`, this.#objects.create(this.#placed(object)))) as T;
  }

  async patch(object: KubernetesObject & { spec: object }): Promise<void> {
    await this.#ask(`change a ${object.kind}`, this.#objects.patch(this.#placed(object)));
  }

  read<T extends KubernetesObject>(object: T): Promise<T | undefined> {
    return this.#ask(`read a ${object.kind}`, this.#objects.read<T>(this.#placed(object) as never), 404);
  }

  async list<T extends KubernetesObject>(kind: string): Promise<T[]> {
    return (await this.#ask(`list each ${kind}`, this.#objects.list<T>("v1", kind, this.namespace)))?.items ?? [];
  }

  /** With no `graceSeconds`, a pod gets its own grace period. */
  async remove(object: KubernetesObject, graceSeconds?: number): Promise<void> {
    await this.#ask(
      `remove a ${object.kind}`,
      this.#objects.delete(this.#placed(object), undefined, undefined, graceSeconds, undefined, "Background"),
      404,
      409,
    );
  }

  /** Tells of each pod with a label, now and whenever it changes, until the returned function is called. */
  watchPods<T>(
    label: string,
    onPod: (pod: T, isGone: boolean) => void,
    onError: (error: RunError) => void,
  ): () => void {
    const stopped = new AbortController();
    const again = async (error?: { statusCode?: number }): Promise<void> => {
      if (stopped.signal.aborted) return;
      if (error?.statusCode === 403)
        return onError(
          new RunError("The cluster does not let gskit watch pods.", [
            "docs/kubernetes.md lists the permissions that it needs.",
          ]),
        );
      const watch = await new Watch(this.#config).watch(
        `/api/v1/namespaces/${this.namespace}/pods`,
        { labelSelector: label },
        (type, pod) => type !== "ERROR" && !stopped.signal.aborted && onPod(pod, type === "DELETED"),
        // A server ends every watch sooner or later.
        (ending) => void setTimeout(again, REWATCH_MS, ending).unref(),
      );
      if (stopped.signal.aborted) watch.abort();
      else stopped.signal.addEventListener("abort", () => watch.abort());
    };
    void again();
    return () => stopped.abort();
  }

  /** A container's output, from its start to its end. */
  async followLog(pod: string, container: string): Promise<PassThrough> {
    const output = new PassThrough();
    // The client leaves the response with no handler for errors, and does not end the output on one.
    output.on("pipe", (source) => source.on("error", () => output.end()));
    await this.#ask(
      "read a pod's log",
      new Log(this.#config).log(this.namespace, pod, container, output, { follow: true }),
    );
    return output;
  }
}
