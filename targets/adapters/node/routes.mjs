import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

export const port = Number(process.env.PORT ?? 8080);

export const home = () => "ok\n";
export const slow = () => sleep(1000, "worth the wait\n");
export const hang = () => new Promise(() => {});
export const download = () => Buffer.alloc(32 * 1024 * 1024);
export const upload = (request) => finished(request.resume()).then(home, () => "cut short\n");

/** The open event streams, as an application keeps them to publish to. */
export const subscribers = new Set();

export function subscribe(response) {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  subscribers.add(response.on("close", () => subscribers.delete(response)));
}
