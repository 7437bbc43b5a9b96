import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { faults } from "../../targets/reference/faults/faults.ts";
import { GSKIT } from "../testing/gskit.ts";
import { type Command, compare } from "./compare.ts";

const PEER = "/var/cache/gskit-peer/bin/rolloutkit";
const SHARED_RULES = "signal/forwarded,http/in-flight,http/new-connections,exit/deadline,exit/status";

const peerWith = (fault: string, ...flags: string[]): Command => [
  ...[PEER, "test", "gskit-test/faulty", "--port", "3000", "--ready-url", "/", "--inflight-path", "/slow"],
  ...["--grace", "5s", "--env", `FAULT=${fault}`, ...flags],
];
const gskitWith = (fault: string, rules: string): Command => [
  ...[GSKIT, "test", "--image", "gskit-test/faulty", "--slow", "/slow"],
  ...["--grace", "5s", "--env", `FAULT=${fault}`, "--only", rules],
];

function complaintsOf(fault: string): string[] {
  const [, ...args] = peerWith(fault, "--format", "junit");
  const { stdout } = spawnSync(PEER, args, { encoding: "utf8" });
  return [...stdout.matchAll(/<testcase [^>]*?\bname="([^"]+)"[^>]*>\s*<(failure|error)/g)].map(
    ([, name = ""]) => name,
  );
}

/** rolloutkit, on the rules that both have. */
export function comparePeer(): void {
  if (!existsSync(PEER)) return void console.log("To compare with rolloutkit, first run scripts/bench/install-peer.");
  compare("Beside rolloutkit", {
    "gskit, with a stuck request": gskitWith("", SHARED_RULES),
    "gskit, with none": gskitWith("", SHARED_RULES.replace(",exit/deadline", "")),
    rolloutkit: peerWith(""),
  });
  if (!process.env.EVERY_FAULT) return;
  for (const fault of ["", ...Object.keys(faults)])
    console.log(`  ${fault.padEnd(28)} ${complaintsOf(fault).join(", ")}`);
}
