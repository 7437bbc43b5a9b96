import type { Socket } from "node:net";
import type { Dispatcher, Client as Undici } from "undici";
import type { Outcome } from "../../model/events.ts";
import { deferred } from "../../model/waiting.ts";
import { socketTo } from "../../traffic/dial.ts";
import type { Request } from "../../traffic/request.ts";
import type { Attempt } from "../book.ts";
import type { Scene } from "../scene.ts";
import type { Known } from "../survey.ts";

/**
 * Sends one quick request after another through undici, which costs a fraction of what node:http does. With one
 * connection and no pipelining, it moves only a request that was never written, so nothing is hidden.
 */
class Loop implements Dispatcher.DispatchHandler, Attempt {
  readonly request: Request;
  readonly known: Known;
  way: Attempt["way"] = "on-new";
  beganAt = 0;
  sentAt: number | undefined;
  outcome: Outcome = "complete";
  status: number | undefined;
  bytes = 0;
  readonly #done = deferred();
  readonly ended: Promise<void> = this.#done.promise;
  readonly #scene: Scene;
  readonly #client: Undici;
  readonly #options: Dispatcher.DispatchOptions;
  readonly #pauseMs: number;
  #socket: Socket | undefined;
  #isFresh = true;
  #isBusy = false;
  #closedAs: Outcome | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(Client: typeof Undici, scene: Scene, known: Known, pauseMs: number, reconnects: boolean) {
    this.#scene = scene;
    this.known = known;
    this.#pauseMs = pauseMs;
    this.request = known.make(scene.stage);
    const { method, path, headers, body } = this.request;
    this.#options = { method, path, headers, body: body ?? null, reset: reconnects };
    this.#client = new Client("http://localhost", {
      // No timeout of undici's own may end a request or an idle connection.
      ...{ headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 600_000, maxHeaderSize: 256 * 1024 },
      connect: (_options, connected) => {
        const socket = socketTo(scene.stage, "http/1.1");
        const failed = (error: Error): void => connected(error, null);
        this.#socket = socket.once("error", failed).once(scene.stage.endpoint.tls ? "secureConnect" : "connect", () => {
          this.#isFresh = true;
          connected(null, socket.off("error", failed));
        });
      },
    });
  }

  readonly send = (): void => {
    if (!this.#scene.isLive() || this.#closedAs) return void this.close("abandoned");
    this.#scene.book.begun += 1;
    this.#isBusy = true;
    this.beganAt = performance.now();
    this.sentAt = undefined;
    this.status = undefined;
    this.bytes = 0;
    this.#client.dispatch(this.#options, this);
  };

  onRequestStart(): void {
    this.way = this.#isFresh ? "on-new" : "on-kept";
    this.sentAt = this.#isFresh ? performance.now() : this.beganAt;
    this.#isFresh = false;
  }

  onResponseStart(_controller: unknown, status: number): void {
    if (status >= 200) this.status = status;
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.bytes += chunk.length;
  }

  onResponseEnd(): void {
    this.#finish("complete");
  }

  onResponseError(): void {
    this.#finish("cut");
  }

  #finish(outcome: Outcome): void {
    if (!this.#isBusy) return;
    this.#isBusy = false;
    this.outcome = outcome;
    if (!this.#scene.book.enter(this) || this.#closedAs) this.close("abandoned");
    else if (this.#pauseMs === 0 && outcome === "complete") this.send();
    else this.#timer = setTimeout(this.send, Math.max(this.#pauseMs, outcome === "complete" ? 0 : 10));
  }

  /** Once the target has gone, only a request that is on the wire can still get an answer. */
  windDown(): void {
    if (!this.#isBusy || this.sentAt === undefined) this.close("refused");
  }

  close(outcome: Outcome): void {
    this.#closedAs ??= outcome;
    this.#finish(outcome);
    clearTimeout(this.#timer);
    void this.#client.destroy();
    this.#socket?.destroy();
    this.#done.resolve();
  }
}

export async function sendQuickly(scene: Scene, known: Known, pauseMs: number, reconnects: boolean): Promise<void> {
  const loop = new Loop((await import("undici")).Client, scene, known, pauseMs, reconnects);
  scene.stage.enlist(loop);
  const forget = scene.stage.whenOver(() => loop.windDown());
  loop.send();
  await loop.ended;
  forget();
}
