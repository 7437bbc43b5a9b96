import { describe, expect, test } from "vitest";
import { BODY, evidence, HANG, SLOW, Story, story } from "../../scripts/testing/story.ts";
import { rules } from "../index.ts";

const rule = (id) => rules.find((each) => each.id === id);
const open = (purpose, more = {}) => ({ purpose, method: "GET", path: "/x", ...more });
const drained = (exitAt = 900) =>
  story("drain")
    .exchange(BODY, { released: 760, to: 765, status: 404 })
    .probes(10, exitAt - 120, "refused")
    .exit(exitAt);
const deadlineAt = (at) =>
  story("stuck")
    .exchange(HANG, { to: at })
    .exit(at + 120);
const noDeadline = () => story("stuck").exchange(HANG, { to: 10_020 }).killed();
const judge = (id, timelines, settings) =>
  rule(id).judge(evidence([drained(), deadlineAt(3000), ...timelines], settings));
const followUp = (id, timeline) =>
  rule(id)
    .followUp(evidence([drained(), deadlineAt(3000), timeline]))
    .map((scenario) => scenario.id);

describe("a connection that may hold the exit", () => {
  const kept = (to, exitAt) => story("keep-alive").exchange(open("keep-alive"), { to }).exit(exitAt);

  test.for([
    ["closed at once", kept(5, 130), "pass"],
    ["left to die with a prompt exit", kept(800, 920), "pass"],
    ["closed by a short read timeout, with Go's polling after it", kept(1500, 2150), "pass"],
    ["held until the deadline", kept(3000, 3120), "warn"],
    ["held until an idle timeout", kept(6000, 6120), "warn"],
    ["held until SIGKILL", story("keep-alive").exchange(open("keep-alive"), { to: 10_020 }).killed(), "fail"],
  ])("%s", ([, timeline, status]) => {
    expect(judge("http/keep-alive", [timeline]).status).toBe(status);
  });

  test("is matched to the deadline even when a busy engine was slow to send the signal", () => {
    const late = new Story("stuck")
      .at(0, { type: "signal", signal: "SIGTERM" })
      .at(700, { type: "signal-delivered" })
      .exchange(HANG, { to: 3000 })
      .exit(3120);
    expect(judge("http/keep-alive", [kept(2300, 2420), late]).status).toBe("warn");
  });

  test("is matched to the deadline even when a busy engine was slow to report that exit", () => {
    expect(
      judge("http/keep-alive", [kept(3000, 3120), story("stuck").exchange(HANG, { to: 3000 }).exit(4100)]).status,
    ).toBe("warn");
  });

  test("is not blamed on a server that always sleeps that long", () => {
    const timelines = [drained(3120), deadlineAt(3000), kept(3000, 3120)];
    expect(rule("http/keep-alive").judge(evidence(timelines)).status).toBe("pass");
  });

  test("is tried alone only if it was still open when a shared start was held", () => {
    const shared = story("keep-alive", "silent", "half-head")
      .exchange(open("keep-alive"), { to: 5 })
      .exchange(open("silent"), { to: 10_020 })
      .killed();
    expect(followUp("http/keep-alive", shared)).toEqual([]);
    expect(followUp("http/slow-client", shared)).toEqual(["silent"]);
    expect(
      judge("http/slow-client", [shared, story("silent").exchange(open("silent"), { to: 100 }).exit(130)]).status,
    ).toBe("pass");
  });

  test("is tried again where other work hides a part of its delay", () => {
    const shared = story("keep-alive", "silent")
      .exchange({ ...BODY, purpose: "keep-alive-work" }, { released: 760, to: 765, status: 404 })
      .exchange(open("silent"), { to: 3000 })
      .exit(3010);
    const alone = story("silent").exchange(open("silent"), { to: 3000 }).exit(3010);
    const slowClient = rule("http/slow-client");
    expect(slowClient.followUp(evidence([drained(), noDeadline(), alone])).map(({ id }) => id)).toEqual(["idle"]);
    const known = [drained(), noDeadline(), story("idle").exit(70), shared];
    expect(slowClient.followUp(evidence(known)).map(({ id }) => id)).toEqual(["silent"]);
    expect(slowClient.judge(evidence([...known, story("half-head").exit(70), alone])).status).toBe("warn");
  });

  test("half a head that costs a SIGKILL is reported once", () => {
    const timelines = [
      story("silent").exit(120),
      story("half-head").exchange(open("half-head"), { to: 10_020 }).killed(),
    ];
    expect(judge("http/slow-client", timelines).status).toBe("fail");
    expect(judge("http/slow-client", [...timelines, noDeadline()]).status).toBe("warn");
  });
});

describe.for([
  ["sse/end", "sse"],
  ["mcp/end", "mcp"],
])("%s", ([id, purpose]) => {
  const stream = (to, outcome) =>
    story(purpose).exchange(open(purpose), { to, status: 200, outcome }).at(-90, { type: "streaming", exchange: 3 });

  test.for([
    ["ended", stream(5, "complete").exit(130), "pass"],
    ["cut", stream(5, "cut").exit(130), "warn"],
    ["ended only at the deadline", stream(3000, "complete").exit(3120), "warn"],
    ["open until SIGKILL", stream(10_020, "cut").killed(), "fail"],
    ["absent", story(purpose).exit(120), "skip"],
  ])("a stream that is %s", ([, timeline, status]) => {
    expect(judge(id, [timeline]).status).toBe(status);
  });
});

test.for([
  [{ released: 760, to: 765, status: 404 }, "pass"],
  [{ to: 5 }, "fail"],
  [{ released: 760, to: 765, status: 503 }, "fail"],
])("http/upload: %j", ([fate, status]) => {
  expect(
    judge("http/upload", [
      story("upload")
        .exchange({ ...BODY, purpose: "upload" }, fate)
        .exit(900),
    ]).status,
  ).toBe(status);
});

test.for([
  [32, { released: 760, to: 800, outcome: "complete", bytes: 32e6 }, "pass"],
  [32, { released: 760, to: 800, outcome: "cut", bytes: 3e6 }, "fail"],
  [32, { released: 760, to: 800, outcome: "complete", bytes: 3e6 }, "fail"],
  [1, undefined, "inconclusive"],
])("http/download: %i MB, %j", ([megabytes, fate, status]) => {
  const timeline = story("download").exchange(open("usual-download"), {
    from: -900,
    to: -800,
    status: 200,
    bytes: megabytes * 1e6,
  });
  if (fate) timeline.exchange(open("download", { hold: "paused-reader" }), { status: 200, ...fate });
  expect(judge("http/download", [timeline.exit(900)], { hints: { download: open() } }).status).toBe(status);
});

describe("http2/goaway", () => {
  const sessions = (goodbye, fate, ...company) =>
    story("http2", ...company)
      .exchange(open("h2-idle"), { to: 5, goodbye })
      .exchange(open("h2-busy"), { to: fate.to, goodbye })
      .exchange({ ...BODY, purpose: "h2-work" }, fate)
      .exit(900);
  const finished = { released: 600, to: 605, status: 404 };

  test.for([
    [0, finished, "pass"],
    [undefined, finished, "warn"],
    [0, { to: 5 }, "fail"],
    [undefined, { to: 5 }, "fail"],
  ])("GOAWAY %s and a stream %j", ([goodbye, fate, status]) => {
    expect(judge("http2/goaway", [sessions(goodbye, fate)]).status).toBe(status);
  });

  test("a stream that other work outlasted is tried alone", () => {
    expect(followUp("http2/goaway", sessions(0, finished, "download"))).toEqual([]);
    expect(
      followUp(
        "http2/goaway",
        sessions(0, finished, "download").exchange({ ...SLOW, purpose: "download" }, { to: 780, status: 200 }),
      ),
    ).toEqual(["http2"]);
  });
});

describe("grpc/drain", () => {
  const METHOD = open("grpc-method", { hold: "slow" });
  const called = (fate, exitAt) =>
    story("grpc")
      .exchange(open("grpc-search"), { from: -300, to: -290, status: 200, goodbye: 0 })
      .exchange(METHOD, fate)
      .exit(exitAt);
  const control = (fate) => story("grpc-control").exchange(open("usual-grpc"), fate);
  const [unary, endless] = [
    control({ to: 2000, status: 200, goodbye: 0 }),
    control({ to: 5000, outcome: "abandoned" }),
  ];

  test.for([
    ["a call that finishes", called({ to: 1900, status: 200, goodbye: 0 }, 2000), unary, "pass"],
    ["a call that is cancelled", called({ to: 5, status: 503, goodbye: 14 }, 130), unary, "fail"],
    ["a quiet stream that gets a status", called({ to: 5, status: 503, goodbye: 14 }, 130), endless, "pass"],
    ["a stream that is cut", called({ to: 5 }, 130), endless, "fail"],
    ["a stream that is held until the deadline", called({ to: 3000 }, 3120), endless, "warn"],
  ])("%s", ([, timeline, undisturbed, status]) => {
    expect(judge("grpc/drain", [timeline, undisturbed]).status).toBe(status);
  });
});
