import { expect, test } from "vitest";
import { BODY, evidence, story } from "../../scripts/testing/story.ts";
import { forwarded } from "./forwarded.ts";

const judge = (...timelines) => forwarded.judge(evidence(timelines));
const followUp = (...timelines) => forwarded.followUp(evidence(timelines)).map(({ id }) => id);
const ignored = (...tree) =>
  story("drain")
    .tree(...tree)
    .exchange(BODY, { released: 760, to: 765, status: 404 })
    .probes(10, 10_000, 404)
    .killed();
const hasty = (...tree) =>
  story("drain")
    .tree(...tree)
    .exchange(BODY, { to: 500 })
    .exit(620, 1);
const frozen = (...tree) =>
  story("frozen-server")
    .tree(...tree)
    .at(-50, { type: "frozen", depth: tree.length - 1 });
const culprit = ({ tree }) => tree.find(({ role }) => role === "culprit").command;

test("a server that never got the signal finishes every request, and fails", () => {
  const verdict = judge(ignored("/bin/sh -c node server.js", "node server.js"));
  expect(verdict).toMatchObject({ status: "fail", cause: "shell-swallows" });
  expect(culprit(verdict)).toBe("/bin/sh -c node server.js");
});

test("silence with a request open is followed up with nothing open", () => {
  expect(followUp(ignored("node server.js"))).toEqual(["idle"]);
  expect(judge(ignored("node server.js")).status).toBe("inconclusive");
  expect(judge(ignored("node server.js"), story("idle").killed())).toMatchObject({
    status: "fail",
    cause: "no-handler",
  });
  expect(judge(ignored("node server.js"), story("idle").exit(120)).status).toBe("pass");
});

test("that follow-up begins as soon as one start has needed SIGKILL in silence", () => {
  const urgent = (...timelines) => forwarded.urgent(evidence(timelines)).map(({ id }) => id);
  const silent = story("stuck").exchange(BODY, { to: 10_020 }).probes(10, 10_000, 404).killed();
  expect([urgent(), urgent(silent), urgent(silent, story("websockets").exit(120))]).toEqual([[], ["idle"], []]);
});

test("a server that drops its requests and goes on serving has reloaded", () => {
  const reloaded = story("drain").exchange(BODY, { to: 20 }).probes(1000, 10_000, 404).killed();
  expect(judge(reloaded, story("idle").killed())).toMatchObject({ status: "fail", cause: "reloads" });
});

test("an init that shows no handler is not the culprit", () => {
  const verdict = judge(ignored("/sbin/docker-init -- node server.js", "node server.js"), story("idle").killed());
  expect(culprit(verdict)).toBe("node server.js");
});

test("failing readiness is a reaction, and a log line or one stray reset is not", () => {
  expect(judge(ignored("node server.js").probes(10, 10_000, 503, "readiness")).status).toBe("pass");
  const talks = story("idle").at(5, { type: "log", stream: "stdout", text: "shutting down" }).killed();
  expect(judge(ignored("node server.js").probes(35, 40, "closed"), talks)).toMatchObject({
    status: "fail",
    cause: "no-effect",
  });
});

test("an exit that only a second signal caused is no reaction to the first", () => {
  const second = story("second-signal").signal(5000).exit(5120);
  expect(judge(ignored("node server.js"), story("idle").killed(), second).status).toBe("fail");
});

test("a wrapper is blamed only once it is shown to leave without its server", () => {
  const tree = ["npm start", "sh -c node server.js", "node server.js"];
  expect(followUp(hasty(...tree))).toEqual(["frozen-server"]);
  const verdict = judge(hasty(...tree), frozen(...tree).exit(640, 1));
  expect(verdict).toMatchObject({ status: "fail", cause: "package-manager" });
  expect(culprit(verdict)).toBe("npm start");
  expect(judge(hasty(...tree), frozen(...tree)).status).toBe("pass");
});

test("a parent that waits for its workers and then kills them did not leave first", () => {
  const tree = ["nginx: master process", "nginx: worker process"];
  expect(judge(hasty(...tree), frozen(...tree).exit(1700)).status).toBe("pass");
});
