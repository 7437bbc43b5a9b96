import { expect, test } from "vitest";
import { evidence, Story, story } from "../../scripts/testing/story.ts";
import { closeFrame } from "./close-frame.ts";

const SOCKET = { purpose: "websocket", method: "GET", path: "/ws" };
const hints = { ws: { method: "GET", path: "/ws" } };

function closedWith(...codes) {
  const timeline = story("websockets").exit(130);
  for (const goodbye of codes)
    timeline.exchange(SOCKET, { to: 4, status: 101, goodbye, outcome: goodbye ? "complete" : "cut" });
  return closeFrame.judge(evidence([timeline]));
}

test.for([1000, 1001, 1005, 1012, 1013])("code %i passes", (code) => {
  expect(closedWith(code, code).status).toBe("pass");
});

test("another code warns", () => {
  expect(closedWith(1001, 1011).status).toBe("warn");
});

test("one socket with no frame fails", () => {
  expect(closedWith(1001, 1001, undefined)).toMatchObject({ status: "fail", cause: "not-awaited" });
});

test("no WebSocket is untested, unless it was hinted", () => {
  const timelines = [
    story("websockets")
      .exchange({ ...SOCKET, purpose: "websocket-search" }, { to: -90, status: 404 })
      .exit(120),
  ];
  expect(closeFrame.judge(evidence(timelines))).toMatchObject({ status: "skip", untested: "WebSocket" });
  expect(closeFrame.judge(evidence(timelines, { hints }))).toMatchObject({
    status: "inconclusive",
    summary: expect.stringContaining("404"),
  });
});

test("a socket that was closed before the signal earns nothing", () => {
  const timeline = story("websockets").exchange(
    { ...SOCKET, purpose: "websocket-search" },
    { to: -50, status: 101, goodbye: 1000 },
  );
  expect(closeFrame.judge(evidence([timeline.exit(120)], { hints })).status).toBe("inconclusive");
});

test("sockets that an idle timeout closes anyway are not held against the shutdown", () => {
  const dropped = (timeline) => timeline.exchange(SOCKET, { to: 1500, status: 101, outcome: "cut" });
  const stopped = dropped(story("websockets")).exit(3120);
  expect(closeFrame.followUp(evidence([stopped])).map(({ id }) => id)).toEqual(["websocket-control"]);
  expect(closeFrame.judge(evidence([stopped, dropped(new Story("websocket-control"))])).status).toBe("inconclusive");
});

test("frames from a server that left at once are tried again with many more sockets", () => {
  const exitingAt = (at) =>
    evidence([story("websockets").exchange(SOCKET, { to: 4, status: 101, goodbye: 1001 }).exit(at)]);
  expect(closeFrame.followUp(exitingAt(130)).map(({ id }) => id)).toEqual(["websockets@many"]);
  expect(closeFrame.followUp(exitingAt(1130))).toEqual([]);
});
