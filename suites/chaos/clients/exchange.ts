import { within } from "../../model/waiting.ts";
import type { Request, SentRequest } from "../../traffic/request.ts";
import { holdMs } from "../../traffic/turns.ts";
import type { Way } from "../book.ts";
import type { Random } from "../random.ts";
import type { Scene } from "../scene.ts";
import type { Known } from "../survey.ts";

export function pickHeld({ survey }: Scene, random: Random): Known | undefined {
  return survey.held[random.between(0, survey.held.length - 1)];
}

/** Sends one request, finishes it in good time if it is held, and enters it in the book. Returns whether to go on. */
export async function exchange(
  scene: Scene,
  known: Known,
  way: Way,
  random: Random,
  via: (request: Request) => SentRequest,
): Promise<boolean> {
  const { stage, book } = scene;
  const request = known.make(stage);
  book.begun += 1;
  const { call, release } = via(request);
  let [sentAt, releasedAt]: (number | undefined)[] = [];
  // A dead container's address neither refuses nor answers.
  const stopWaiting = stage.whenOver(() => sentAt === undefined && call.close("refused"));
  await call.connected;
  stopWaiting();
  if (call.outcome !== "refused") sentAt = performance.now();
  if (request.hold === "half-body") {
    const longestMs = holdMs(stage.settings);
    if (!(await within(random.between(Math.round(longestMs / 3), Math.round(longestMs)), call.ended)))
      releasedAt = performance.now();
    release();
  }
  const outcome = await call.ended;
  return book.enter({
    request,
    way,
    known,
    beganAt: call.beganAt,
    sentAt,
    releasedAt,
    outcome,
    status: call.status,
    bytes: call.bytes,
  });
}
