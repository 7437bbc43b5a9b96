import type { IncomingHttpHeaders } from "node:http";
import type { Outcome, RequestInfo } from "../model/events.ts";
import type { OpenHandle, Wire } from "../model/scenario.ts";
import { deferred } from "../model/waiting.ts";

/** The live side of an exchange: a client reports to it, it records, and a scenario waits on it. */
export class Call implements OpenHandle {
  readonly request: RequestInfo;
  readonly beganAt: number = performance.now();
  status: number | undefined;
  outcome: Outcome | undefined;
  headers: IncomingHttpHeaders = {};
  bytes = 0;
  /** What broke it, if anything did. */
  error: NodeJS.ErrnoException | undefined;
  /** Set by a scenario that wants to read the body. */
  onBody: (chunk: Buffer) => void = () => {};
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
    const { purpose, method, path, hold, label } = request;
    this.request = request;
    this.#wire = wire;
    this.#id = wire.enlist(this);
    wire.record({
      type: "request",
      exchange: this.#id,
      purpose,
      method,
      path,
      ...(hold && { hold }),
      ...(label && { label }),
    });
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

  onData(chunk: Buffer): void {
    this.bytes += chunk.length;
    this.onBody(chunk);
  }

  onStreaming(): void {
    if (this.isOpen) this.#wire.record({ type: "streaming", exchange: this.#id });
  }

  onResponse(status: number, headers: IncomingHttpHeaders = {}): void {
    if (!this.isOpen) return;
    this.headers = headers;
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
    if (this.isOpen) this.error = error;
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
