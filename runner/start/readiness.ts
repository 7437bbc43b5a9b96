import { NotReady, RunError } from "../../suites/model/errors.ts";
import type { Endpoint, OpenHandle, Speech, Wire } from "../../suites/model/scenario.ts";
import type { Settings } from "../../suites/model/settings.ts";
import type { Address, Target } from "../../suites/model/target.ts";
import { deferred, within } from "../../suites/model/waiting.ts";
import { formatDuration } from "../../suites/model/words.ts";
import type { Call } from "../../suites/traffic/call.ts";
import { dialectOf } from "../../suites/traffic/dialect.ts";
import { glance } from "../../suites/traffic/usual.ts";
import { likeliest, patienceMs } from "./port-choice.ts";
import { listenFor, tlsProblem } from "./speech.ts";

const CONNECT_LIMIT_MS = 1000;
const ANSWER_LIMIT_MS = 20_000;
/** A named readiness route may be a 404 until the application is deployed, or for ever if it is mistyped. */
const CLIENT_ERROR_PATIENCE_MS = 5000;

/** Proxies and servlet containers listen, and answer 404, a moment before they have loaded their routes. */
const ROUTE_LOADING_MS = 250;

/** What earlier starts of the target have shown. */
export interface Learnt {
  speech?: Speech;
  hasHomePage?: boolean;
}

/** Whether a log line or a health check has shown it ready, and whether it is wanted at its very first answer. */
export interface Circumstances {
  readonly isVouchedFor: boolean;
  readonly isHurried: boolean;
}

export interface Ready {
  readonly address: Address;
  readonly status: number;
  readonly speech: Speech;
  readonly otherPorts: readonly number[];
}

interface Answer {
  readonly address: Address;
  readonly status: number;
  readonly speech: Speech;
  /** When this address first gave this status, and when it last did. */
  readonly since: number;
  readonly until: number;
}

/** Polls a booting target until it answers. */
export class Readiness {
  readonly #target: Target;
  readonly #settings: Settings;
  readonly #answers = new Map<string, Answer>();
  readonly #pending = new Set<string>();
  readonly #open = new Set<OpenHandle>();
  #addresses: readonly Address[] = [];
  #news = deferred();
  readonly #speech: Speech | undefined;
  readonly #takesAnyAnswer: boolean;
  readonly #loadingMs: number;
  readonly #learnt: Learnt;
  #trouble: string | undefined;
  #fatal: RunError | undefined;
  #stopped = false;

  constructor(target: Target, settings: Settings, learnt: Learnt, { isVouchedFor, isHurried }: Circumstances) {
    this.#takesAnyAnswer = isVouchedFor && settings.readyPath === undefined;
    this.#loadingMs = isVouchedFor || isHurried ? 0 : ROUTE_LOADING_MS;
    this.#learnt = learnt;
    this.#speech = learnt.speech;
    this.#target = target;
    this.#settings = settings;
  }

  async wait(timeoutMs: number): Promise<Ready> {
    const beganAt = performance.now();
    while (!this.#stopped && performance.now() - beganAt < timeoutMs) {
      if (this.#fatal) throw this.#fatal;
      this.#addresses = await this.#target.addresses();
      const ready = this.#choose("patiently");
      if (ready) return ready;
      for (const address of this.#addresses) void this.#try(address);
      this.#news = deferred();
      await within(Math.min(200, 10 + (performance.now() - beganAt) / 30), this.#news.promise);
    }
    const ready = this.#choose("now");
    if (ready) return ready;
    const state = this.#stopped ? "" : await this.describe();
    throw new NotReady(`The target was not ready within ${formatDuration(timeoutMs)} (--ready-timeout). ${state}`);
  }

  /** A forgotten probe would hold the server's shutdown open. */
  stop(): void {
    this.#stopped = true;
    for (const handle of this.#open) handle.close("abandoned");
  }

  /** Why it is not ready yet. */
  async describe(): Promise<string> {
    const path = this.#settings.readyPath ?? "/";
    const [answer] = this.#answers.values();
    if (answer)
      return `GET ${path} on port ${answer.address.servicePort} answers ${answer.status}. Name a route that works with --ready.`;
    const ports = [...new Set(this.#addresses.map(({ servicePort }) => servicePort))];
    const silence =
      this.#trouble ?? (ports.length > 0 ? `Nothing answers on port ${ports.join(" or ")}.` : "No port was found.");
    return `${silence} ${await this.#target.describeListeners()} Check --port${ports.length === 0 ? ", which is `none` for a worker" : ""}.`.replace(
      "  ",
      " ",
    );
  }

  /** How long a status has to last to be taken for the server's usual one. */
  #patienceFor(status: number): number {
    if (this.#settings.readyPath !== undefined) return status >= 400 ? CLIENT_ERROR_PATIENCE_MS : 0;
    if (status !== 404) return 0;
    return this.#learnt.hasHomePage ? CLIENT_ERROR_PATIENCE_MS : this.#loadingMs;
  }

  #isReady({ status, since, until }: Answer): boolean {
    return (status < 500 || this.#takesAnyAnswer) && until - since >= this.#patienceFor(status);
  }

  #choose(when: "patiently" | "now"): Ready | undefined {
    const answers = [...this.#answers.values()];
    const best = likeliest(answers.filter((answer) => this.#isReady(answer)));
    if (!best) return undefined;
    // A likelier port that answers 503 is the application, still booting.
    if (likeliest([best, ...answers]) !== best) return undefined;
    const answered = new Set(answers.map(({ address }) => address.servicePort));
    const silent = this.#addresses.filter(({ servicePort }) => !answered.has(servicePort));
    if (when === "patiently" && performance.now() - best.since < patienceMs(best.address, silent)) return undefined;
    answered.delete(best.address.servicePort);
    return { address: best.address, status: best.status, speech: best.speech, otherPorts: [...answered] };
  }

  async #try(address: Address): Promise<void> {
    const key = `${address.host} ${address.port}`;
    const known = this.#answers.get(key);
    if (this.#stopped || this.#pending.has(key) || (known && this.#isReady(known))) return;
    this.#pending.add(key);
    const heard = await listenFor(this.#settings, known?.speech ?? this.#speech, (speech) =>
      this.#ask(address, speech),
    );
    this.#pending.delete(key);
    if (!heard) return;
    const until = performance.now();
    const answer = { address, ...heard, since: heard.status === known?.status ? known.since : until, until };
    this.#answers.set(key, answer);
    if (this.#isReady(answer)) this.#news.resolve();
  }

  async #ask(address: Address, speech: Speech): Promise<Call | undefined> {
    if (this.#stopped) return undefined;
    const request = dialectOf(speech).readiness(this.#settings, "readiness");
    const call = glance(this.#wireTo({ ...address, ...speech }), request);
    const connected = await within(
      CONNECT_LIMIT_MS,
      call.connected.then(() => call.outcome !== "refused"),
    );
    if (connected) await within(CONNECT_LIMIT_MS, call.answered);
    const isFirstChoice =
      this.#speech !== undefined || (speech.protocol === "http/1.1" && speech.tls === this.#settings.requiresTls);
    if (connected && isFirstChoice && call.isOpen && call.status === undefined) {
      this.#trouble = `Port ${address.servicePort} takes connections, but ${request.path} gets no answer. Try --ready PATH.`;
      await within(ANSWER_LIMIT_MS, call.answered);
    }
    if (call.status === undefined) call.close("abandoned");
    await call.ended;
    this.#open.delete(call);
    if (isFirstChoice) this.#explain(address, call);
    return connected ? call : undefined;
  }

  #explain({ servicePort }: Address, { error }: Call): void {
    if (error?.code?.startsWith("HPE_")) this.#trouble = `Port ${servicePort} answers, but not in HTTP.`;
    const problem = tlsProblem(this.#settings, error);
    if (!problem) return;
    this.#trouble = `Port ${servicePort} ${problem}`;
    const mayBeAnother = this.#addresses.some(
      (other) => other.servicePort !== servicePort && other.origin === "declared",
    );
    if (!mayBeAnother) this.#fatal = new RunError(this.#trouble);
  }

  /** Attempts before readiness are many and prove nothing, so they are not recorded. */
  #wireTo(endpoint: Endpoint): Wire {
    return { endpoint, settings: this.#settings, record: () => {}, enlist: (handle) => this.#open.add(handle).size };
  }
}
