import { RunError } from "../../../suites/model/errors.ts";
import { type Address, StartAgain } from "../../../suites/model/target.ts";
import { describeListeners, type Listener, portsOf } from "../listeners.ts";

/** An entrypoint may run a server on loopback for a moment, to set up its data. */
const LOOPBACK_PATIENCE_MS = { promised: 2000, unknown: 4000 };
/** Promised ports may open late. Restarting to publish another would interrupt a boot for nothing. */
const REPUBLISH_PATIENCE_MS = { promised: 8000, unknown: 0 };
/** The last resort, in an image that declares no port and cannot be looked into. */
const GUESSES = [80, 3000, 4000, 5000, 8000, 8080, 8081, 8888, 9000];

export type PromisedPort = Pick<Address, "servicePort" | "origin" | "preferred">;

export interface PortView {
  readonly promised: readonly PromisedPort[];
  /** Undefined where there is no way to look. */
  listeners(): Promise<readonly Listener[] | undefined>;
  /** Undefined for a port that was not published. */
  reach(servicePort: number): Pick<Address, "host" | "port"> | undefined;
  publishNextTime(servicePorts: readonly number[]): void;
}

/** Follows what a booting container listens on, to find its port or to say early why there is none. */
export class PortSearch {
  readonly #view: PortView;
  readonly #beganAt = performance.now();
  readonly #since = new Map<string, number>();
  #nextLookAt: number;
  #listeners: readonly Listener[] | undefined = [];

  constructor(view: PortView) {
    this.#view = view;
    this.#nextLookAt = this.#beganAt + (view.promised.length > 0 ? 1000 : 0);
  }

  async addresses(): Promise<Address[]> {
    if (this.#listeners && performance.now() >= this.#nextLookAt) {
      this.#listeners = await this.#view.listeners();
      this.#nextLookAt = performance.now() + Math.min(1000, Math.max(50, (performance.now() - this.#beganAt) / 4));
    }
    const { promised, reach } = this.#view;
    this.#refuseLoopback();
    const seen = this.#unpromisedPorts();
    this.#republish(seen.filter((port) => !reach(port)));
    return [...promised, ...seen.map((servicePort): PromisedPort => ({ servicePort, origin: "seen" }))].flatMap(
      (port) => {
        const place = reach(port.servicePort);
        return place ? [{ ...place, ...port }] : [];
      },
    );
  }

  async describe(): Promise<string> {
    const listeners = await this.#view.listeners();
    return listeners ? describeListeners(listeners) : "";
  }

  get #kind(): "promised" | "unknown" {
    return this.#view.promised.length > 0 ? "promised" : "unknown";
  }

  #isPromised(port: number): boolean {
    return this.#view.promised.some(({ servicePort }) => servicePort === port);
  }

  #unpromisedPorts(): number[] {
    if (this.#view.promised.some(({ origin }) => origin === "given")) return [];
    if (!this.#listeners) return this.#kind === "unknown" ? GUESSES : [];
    return portsOf(this.#listeners.filter(({ loopback, port }) => !loopback && !this.#isPromised(port)));
  }

  #hasLasted(name: string, holds: boolean, ms: number): boolean {
    if (!holds) this.#since.delete(name);
    else if (!this.#since.has(name)) this.#since.set(name, performance.now());
    return performance.now() - (this.#since.get(name) ?? Infinity) >= ms;
  }

  #refuseLoopback(): void {
    const relevant = (this.#listeners ?? []).filter(({ port }) => this.#kind === "unknown" || this.#isPromised(port));
    const hidden = relevant.length > 0 && relevant.every(({ loopback }) => loopback);
    if (!this.#hasLasted("loopback", hidden, LOOPBACK_PATIENCE_MS[this.#kind])) return;
    throw new RunError(
      `The server listens on port ${portsOf(relevant).join(" and ")} on 127.0.0.1 only, so nothing outside its container can reach it. Bind it to 0.0.0.0.`,
    );
  }

  #republish(unpublished: readonly number[]): void {
    const promiseKept = this.#listeners?.some(({ port, loopback }) => !loopback && this.#isPromised(port));
    if (!this.#hasLasted("unpublished", unpublished.length > 0 && !promiseKept, REPUBLISH_PATIENCE_MS[this.#kind]))
      return;
    this.#view.publishNextTime(unpublished);
    throw new StartAgain();
  }
}
