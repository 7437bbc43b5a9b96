import { existsSync } from "node:fs";
import { faults } from "../../targets/reference/faults/faults.ts";
import { GSKIT } from "../testing/gskit.ts";
import { type Command, compare } from "./compare.ts";
import { inLanes } from "./lanes.ts";

import { measure } from "./measure.ts";

const AT_ONCE = 6;
const PEER = "/var/cache/gskit-peer/bin/rolloutkit";
const SHARED_RULES = "signal/forwarded,http/in-flight,http/new-connections,exit/deadline,exit/status";

const peerWith = (fault: string, ...flags: string[]): Command => [
  ...[PEER, "test", "gskit-test/faulty", "--port", "3000", "--ready-url", "/", "--inflight-path", "/slow"],
  ...["--grace", "5s", "--env", `FAULT=${fault}`, ...flags],
];
const GSKIT_RUN = [
  GSKIT,
  "test",
  "--image",
  "gskit-test/faulty",
  "--slow",
  "/slow",
  "--grace",
  "5s",
  "--only",
  SHARED_RULES,
];

async function complaintsOf(fault: string): Promise<string> {
  const { stdout } = await measure(peerWith(fault, "--format", "junit"));
  const failed = [...stdout.matchAll(/<testcase [^>]*?\bname="([^"]+)"[^>]*>\s*<(?:failure|error)/g)];
  return stdout.includes("<testsuite") ? failed.map(([, name]) => name).join(", ") : "(it gave no report)";
}

function hasPeer(): boolean {
  if (!existsSync(PEER)) console.log("To compare with rolloutkit, first run scripts/bench/install-peer.");
  return existsSync(PEER);
}

/** On the rules that both have. */
export function comparePeer(): void {
  if (hasPeer()) compare("Beside rolloutkit", { gskit: GSKIT_RUN, rolloutkit: peerWith("") });
}

/** What rolloutkit fails, for the correct server and for each reference fault. */
export async function listPeerFindings(): Promise<void> {
  await inLanes(AT_ONCE, hasPeer() ? ["", ...Object.keys(faults)] : [], async (fault) =>
    console.log(`  ${(fault || "no fault").padEnd(28)} ${await complaintsOf(fault)}`),
  );
}
