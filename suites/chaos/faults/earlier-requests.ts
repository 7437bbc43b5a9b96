import { within } from "../../model/waiting.ts";
import type { Fault } from "../scene.ts";

/** Each slow client's connection has served this many quick requests before it holds one. */
export const earlierRequests: Fault = {
  kind: "earlier-requests",
  chance: 0.3,
  whyNot: ({ survey }) =>
    !(survey?.isHttp1 && survey.quick && survey.held.length > 0) && "it has no slow clients over HTTP/1.1",
  draw: (random) => random.scaled(10, 120),
  before: async (stage, amount) => void (await within(3 * amount, stage.over)),
};
