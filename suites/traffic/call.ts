import type { Outcome, RequestInfo } from "../model/events.ts";
import type { OpenHandle, Wire } from "../model/scenario.ts";
import { deferred } from "../model/waiting.ts";

/** The live side of an exchange: a client reports to it, it records, and a scenario waits on it. */
export class Call implements OpenHandle {
  readonly request: RequestInfo;
  readonly beganAt: number = performance.now();
  status: number | undefined;
  outcome: Outcome | undefined;
  bytes = 0;
  /** Set by the client, to end its connection or stream. */
  hangUp: () => void = () => {};

  readonly #wire: Wire;
  readonly #id: number;
  readonly #connected = deferred();
  readonly #answered = deferred();
  readonly #ended = deferred<Outcome>();
  #isConnected = false;

  /** Like `answered`, this also resolves when the call ends without getting that far. */
  readonly connected: Promise<void> = this.#connected.promise;
  readonly answered: Promise<void> = this.#answered.promise;
  readonly ended: Promise<Outcome> = this.#ended.promise;

  constructor(wire: Wire, request: RequestInfo) {
    const { purpose, method, path, hold } = request;
    this.request = request;
    this.#wire = wire;
    this.#id = wire.enlist(this);
    wire.record({ type: "request", exchange: this.#id, purpose, method, path, ...(hold && { hold }) });
  }

  get isOpen(): boolean {
    return this.outcome === undefined;
  }

  onConnected(): void {
    if (!this.isOpen || this.#isConnected) return;
    this.#isConnected = true;
    this.#wire.record({ type: "connected", exchange: this.#id });
    this.#connected.resolve();
  }

  onReleased(): void {
    if (this.isOpen) this.#wire.record({ type: "released", exchange: this.#id });
  }

  onResponse(status: number): void {
    if (!this.isOpen) return;
    this.status = status;
    this.#wire.record({ type: "response", exchange: this.#id, status });
    this.#answered.resolve();
  }

  /** The protocol's own way of saying that the server is leaving. */
  onGoodbye(text: string, code?: number): void {
    if (this.isOpen)
      this.#wire.record({ type: "goodbye", exchange: this.#id, text, ...(code !== undefined && { code }) });
  }

  onBroken(error?: NodeJS.ErrnoException): void {
    this.close(this.#isConnected ? "cut" : "refused", error && (error.code ?? error.message));
  }

  close(outcome: Outcome, text?: string): void {
    if (!this.isOpen) return;
    this.outcome = outcome;
    this.#wire.record({ type: "end", exchange: this.#id, outcome, bytes: this.bytes, ...(text && { text }) });
    this.hangUp();
    this.#connected.resolve();
    this.#answered.resolve();
    this.#ended.resolve(outcome);
  }
}
