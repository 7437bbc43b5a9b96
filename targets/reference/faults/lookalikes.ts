import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { closeWebSocket } from "../shutdown.ts";
import { answerInFlight, type Change, intercept, until } from "./change.ts";

const closeWith =
  (code: number | undefined): Change =>
  ({ webSockets }) => ({
    closeWebSockets: () =>
      Promise.all([...webSockets.clients].map((socket) => (code ? closeWebSocket(socket, code) : socket.close()))),
  });

const ignoreBodies =
  (ofType: RegExp): Change =>
  (service) => {
    intercept(
      service,
      (route) => (request, response) =>
        ofType.test(request.headers["content-type"] ?? "") ? response.writeHead(404).end() : route(request, response),
    );
    return {};
  };

/** Correct behaviour that a careless tester would take for a fault, and quirks that hide evidence. */
export const lookalikes: Record<string, Change> = {
  "lame-duck": () => ({ lameDuckMs: 1200 }),
  "refuses-with-503": (service) => ({
    stopAccepting: () =>
      intercept(service, () => (_request, response) => response.writeHead(503, { connection: "close" }).end()),
  }),
  "readiness-fails-first": (service) => {
    let leaving = false;
    process.on("SIGTERM", () => {
      leaving = true;
    });
    intercept(
      service,
      (route) => (request, response) =>
        leaving && request.url === "/" ? response.writeHead(503).end() : route(request, response),
    );
    return { lameDuckMs: 1200 };
  },
  "needs-login": (service) => {
    const [token, session] = [randomUUID(), randomUUID()];
    intercept(service, (route) => (request, response) => {
      const { url = "", headers } = request;
      if (url === "/login")
        return response
          .writeHead(200, { "set-cookie": `session=${session}; HttpOnly` })
          .end(JSON.stringify({ auth: { token } }));
      if (!url.startsWith("/slow")) return route(request, response);
      console.log(url, headers.authorization, headers.cookie);
      const isKnown =
        url.endsWith(token) && headers.authorization === `Bearer ${token}` && headers.cookie === `session=${session}`;
      return isKnown ? route(request, response) : response.writeHead(401).end();
    });
    return {};
  },
  "exits-143": () => ({ onDrained: () => process.exit(143) }),
  "drains-on-sigquit": () => ({ signals: ["SIGQUIT"] }),
  "closes-with-1012": closeWith(1012),
  "closes-with-no-code": closeWith(undefined),
  "polls-for-the-end": (_service, good) => ({
    onDrained: () => void sleep(1800).then(good.onDrained),
    timeoutMs: 4000,
  }),
  "answers-503-at-deadline": (service, good) => ({
    onTimeout(): void {
      answerInFlight(service, 503);
      setTimeout(good.onTimeout, 50);
    },
  }),

  "answers-idle-once-more": ({ connections, server }) => ({
    // It never closes an idle connection under a client's feet, and does not wait for one either.
    async finishRequests(): Promise<void> {
      server.prependListener("request", (_request, response) => response.setHeader("connection", "close"));
      await until(() => connections.inFlight.length === 0);
    },
  }),
  "two-goaways": ({ sessions }, good) => ({
    async finishSessions(): Promise<unknown> {
      for (const session of sessions) session.goaway(0, 2 ** 31 - 1);
      await sleep(100);
      return good.finishSessions();
    },
  }),

  "http2-only": ({ server }) => {
    server.removeAllListeners("connection").on("connection", (socket) => socket.destroy());
    return {};
  },
  "grpc-only": (service) => {
    service.http2.prependListener("stream", (_stream, headers) => {
      if (!headers["content-type"]?.startsWith("application/grpc")) headers[":path"] = "/not-grpc";
      headers["content-type"] = "application/grpc";
    });
    service.server.removeAllListeners("connection").on("connection", (socket) => socket.destroy());
    return {};
  },
  "wants-a-login": ({ webSockets }) => {
    webSockets.on("connection", (socket) => {
      const impatience = setTimeout(() => socket.close(4401), 100);
      socket.on(
        "message",
        (message) => socket.protocol === "chat.v2" && `${message}` === "let me in" && clearTimeout(impatience),
      );
    });
    return {};
  },
  "ignores-bodies": ignoreBodies(/./),
  "reads-only-forms": ignoreBodies(/json/),
  "slow-everywhere": (service) => {
    intercept(service, () => (_request, response) => setTimeout(() => response.end("late\n"), 1200));
    return {};
  },
  "read-timeout": (service) => {
    intercept(service, (route) => (request, response) => {
      setTimeout(() => request.complete || response.headersSent || response.writeHead(408).end(), 2200);
      route(request, response);
    });
    return {};
  },
  "closes-after-bodies": (service) => {
    intercept(service, (route) => (request, response) => {
      if (request.method === "POST") response.setHeader("connection", "close");
      route(request, response);
    });
    return {};
  },
  "login-wall": (service) => {
    intercept(service, (route) => (request, response) => {
      console.log(`${request.method} ${request.url} ${request.headers.authorization ?? "anonymous"}`);
      if (request.headers.authorization || request.method === "POST") route(request, response);
      else response.writeHead(302, { location: "/login" }).end();
    });
    return {};
  },
};
