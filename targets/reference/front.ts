import { readFileSync } from "node:fs";
import type { Server as Http1Server } from "node:http";
import type { Http2Server } from "node:http2";
import { createServer, type Server, type Socket } from "node:net";
import { createSecureContext, TLSSocket } from "node:tls";

const H2_PREFACE = "PRI";

/** One port for HTTP/1.1 and HTTP/2, in clear text or, given TLS_CERT and TLS_KEY, over TLS. */
export class Front {
  readonly listener: Server = createServer((socket) => this.#accept(socket));
  readonly #http1: Http1Server;
  readonly #http2: Http2Server;
  /** Connections that have sent nothing yet. */
  readonly silent = new Set<Socket>();
  readonly #secureContext =
    process.env.TLS_CERT &&
    createSecureContext({ cert: readFileSync(process.env.TLS_CERT), key: readFileSync(process.env.TLS_KEY ?? "") });

  constructor(http1: Http1Server, http2: Http2Server) {
    this.#http1 = http1;
    this.#http2 = http2;
  }

  #accept(raw: Socket): void {
    const secureContext = this.#secureContext;
    const socket = secureContext
      ? new TLSSocket(raw, { isServer: true, secureContext, ALPNProtocols: ["h2", "http/1.1"] })
      : raw;
    this.silent.add(socket);
    socket.on("close", () => this.silent.delete(socket)).on("error", () => socket.destroy());
    socket.once("data", (first: Buffer) => {
      this.silent.delete(socket);
      const isHttp2 = first.toString("latin1", 0, H2_PREFACE.length) === H2_PREFACE;
      socket.pause().unshift(first);
      // Node's HTTP/2 waits for a handshake that, on a socket made by hand, is never announced.
      Object.assign(socket, { secureConnecting: false });
      (isHttp2 ? this.#http2 : this.#http1).emit("connection", socket);
      if (!isHttp2) socket.resume();
    });
  }
}
