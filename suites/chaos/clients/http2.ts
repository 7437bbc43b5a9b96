import { BUSY_SESSION } from "../../http2/scenario.ts";
import { connectionInfo } from "../../traffic/dial.ts";
import { openSession, type Session, sendHttp2 } from "../../traffic/http2.ts";
import type { Client } from "../scene.ts";
import type { Known } from "../survey.ts";
import { exchange, pickHeld } from "./exchange.ts";

/** One session with a stream after another, some quick and some held. It never hangs up by itself. */
export const http2: Client = {
  kind: "http2",
  chance: 0.4,
  most: 8,
  isQuick: true,
  whyNot: ({ hasHttp2, quick }) => !(hasHttp2 && quick) && "it does not speak HTTP/2",
  async run(scene, { pauseMs }, random) {
    const { stage, book, survey } = scene;
    let session: Session | undefined;
    while (scene.isLive()) {
      if (!session || session.client.closed || session.client.destroyed)
        session = openSession(stage, connectionInfo(BUSY_SESSION, "an HTTP/2 session"));
      const current = session;
      const known = (random.chance(0.3) && pickHeld(scene, random)) || (survey.quick as Known);
      if (!(await exchange(scene, known, "on-session", random, (request) => sendHttp2(book.wire, request, current))))
        break;
      await scene.pause(Math.max(1, pauseMs));
    }
    if (!session?.client.remoteSettings || session.client.connecting) session?.call.close("abandoned");
  },
};
