import { existsSync } from "node:fs";
import { faults } from "../../targets/reference/faults/faults.ts";
import { GSKIT } from "../testing/gskit.ts";
import { type Command, compare } from "./compare.ts";
import { inLanes } from "./lanes.ts";

import { measure } from "./measure.ts";

const AT_ONCE = 6;
const PEER = "/var/cache/gskit-peer/bin/rolloutkit";
/** Its deadline is judged with no request stuck, which is what exit/prompt does. */
const SHARED_RULES = "signal/forwarded,http/in-flight,exit/prompt,exit/status";

const peerWith = (fault: string, ...flags: string[]): Command => [
  ...[PEER, "test", "gskit-test/faulty", "--port", "3000", "--ready-url", "/", "--inflight-path", "/slow"],
  ...["--grace", "5s", "--env", `FAULT=${fault}`, ...flags],
];
const GSKIT_RUN = [GSKIT, "test", "--image", "gskit-test/faulty", "--slow", "/slow", "--grace", "5s"];

async function complaintsOf(fault: string): Promise<string> {
  const { stdout } = await measure(peerWith(fault, "--format", "junit"));
  const failed = [...stdout.matchAll(/<testcase [^>]*?\bname="([^"]+)"[^>]*>\s*<(?:failure|error)/g)];
  return stdout.includes("<testsuite") ? failed.map(([, name]) => name).join(", ") : "(it gave no report)";
}

function hasPeer(): boolean {
  if (!existsSync(PEER)) console.log("To compare with rolloutkit, first run scripts/bench/install-peer.");
  return existsSync(PEER);
}

export async function comparePeer(): Promise<void> {
  if (!hasPeer()) return;
  // With a probe image that does not start, it waits 15 s and goes on, which would flatter gskit.
  if ((await measure(peerWith(""))).stdout.includes("host_fallback"))
    throw new Error("rolloutkit could not use its probe image. Run scripts/bench/install-peer again.");
  compare("Beside rolloutkit", {
    "gskit, the shared rules": [...GSKIT_RUN, "--only", SHARED_RULES],
    "gskit, every rule": GSKIT_RUN,
    rolloutkit: peerWith(""),
  });
}

/** What rolloutkit fails, for the correct server and for each reference fault. */
export async function listPeerFindings(): Promise<void> {
  await inLanes(AT_ONCE, hasPeer() ? ["", ...Object.keys(faults)] : [], async (fault) =>
    console.log(`  ${(fault || "no fault").padEnd(28)} ${await complaintsOf(fault)}`),
  );
}
