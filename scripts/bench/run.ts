// Needs an engine on this machine. Usage: run.ts [SECTION...]
import setUp from "../testing/global-setup.ts";
import { EVERY_HINT, GSKIT, HINTS, QUICK, REFERENCE } from "../testing/gskit.ts";
import { REFERENCE_IMAGE } from "../testing/images.ts";
import { type Command, compare } from "./compare.ts";
import { timeInterfaces } from "./interfaces.ts";
import { checkMess } from "./mess.ts";
import { comparePeer, listPeerFindings } from "./peer.ts";
import { checkSteadiness } from "./steadiness.ts";

const floorWith = (env: string): Command => ["node", "scripts/bench/floor.mjs", REFERENCE_IMAGE, env];

function againstFloor(seconds: number): void {
  const env = `SHUTDOWN_TIMEOUT_MS=${seconds * 1000}`;
  const test = [GSKIT, "test", "--env", env, "--shutdown-timeout", `${seconds}s`];
  const image = [...test, "--image", REFERENCE_IMAGE];
  compare(`A shutdown timeout of ${seconds} s`, {
    floor: floorWith(env),
    "container, no hints": image,
    "container, every hint": [...image, ...EVERY_HINT],
    ...(seconds === 3 && {
      "container, published port": [...image, "--reach", "published"],
      process: [...test, "--", "node", REFERENCE],
    }),
  });
}

function slowBoot(): void {
  const env = "NODE_OPTIONS=-r ./slow-boot.cjs";
  compare("5 s of CPU to boot", {
    floor: floorWith(env),
    gskit: [GSKIT, "test", "--image", REFERENCE_IMAGE, "--env", env],
  });
}

/** Faults that cost a SIGKILL, and a wrapper, whose fix is tried as well. */
function faulty(): void {
  const test = (image: string, fault: string): Command => [
    GSKIT,
    "test",
    "--image",
    `gskit-test/${image}`,
    "--env",
    `FAULT=${fault}`,
    ...QUICK,
    ...HINTS,
  ];
  const faults = ["no-handler", "no-deadline", "never-exits"];
  const commands = Object.fromEntries(faults.map((fault) => [fault, test("faulty", fault)]));
  const several = "no-deadline,ignores-second-signal,sweeps-idle-once,waits-for-silent,endless-grpc";
  compare(
    "Faulty targets with 5 s of grace",
    {
      ...commands,
      wrapper: test("shell-form", ""),
      "five faults": test("faulty", several),
      "those, behind a wrapper": test("shell-form", several),
    },
    { statuses: [1] },
  );
}

const sections: Record<string, () => unknown> = {
  floor: () => [3, 8].map(againstFloor),
  help: () =>
    compare("Start-up", { "node -e 0": ["node", "-e", "0"], "gskit --help": [GSKIT, "--help"] }, { rounds: 21 }),
  "slow-boot": slowBoot,
  faulty,
  interfaces: timeInterfaces,
  peer: comparePeer,
  "peer-faults": listPeerFindings,
  steadiness: checkSteadiness,
  mess: checkMess,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const unknown = chosen.find((name) => !(name in sections));
if (unknown) throw new Error(`There is no section ${unknown}. Choose from ${Object.keys(sections).join(", ")}.`);
await setUp();
for (const name of chosen) await sections[name]?.();
