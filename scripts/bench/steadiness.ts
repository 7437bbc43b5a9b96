import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { failing } from "../testing/expected.ts";
import { HINTS, QUICK, testWith } from "../testing/gskit.ts";
import { inLanes } from "./lanes.ts";

const RUNS = Number(process.env.RUNS ?? 200);
const AT_ONCE = 4;
/** Each fault, and every status but `pass` that it must give. */
const MIX = Object.entries({
  "": {},
  "no-drain": failing("http/in-flight"),
  "refuses-with-503": {},
  "no-close-frame": { "websocket/close-frame": "fail" },
  "polls-for-the-end": {},
  "ignores-second-signal": { "signal/second": "fail" },
  "exits-143": {},
  "no-deadline": { "exit/deadline": "fail" },
});

type Case = (typeof MIX)[number];

/** Runs a mix of targets, several at once on one engine, while other work keeps every core busy. */
export async function checkSteadiness(): Promise<void> {
  const burners = Array.from({ length: availableParallelism() }, () => spawn("sh", ["-c", "while :; do :; done"]));
  const tally = { right: 0, inconclusive: 0, wrong: 0, repeatedAStop: 0 };
  const runs = Array.from({ length: RUNS }, (_, index) => MIX[index % MIX.length] as Case);
  const run = async ([fault, expected]: Case): Promise<void> => {
    const flags = ["--image", "gskit-test/faulty", "--env", `FAULT=${fault}`, ...QUICK, ...HINTS];
    const { others, result, stderr } = await testWith(flags);
    const isUnsure = Object.values(others).includes("inconclusive");
    const outcome = isDeepStrictEqual(others, expected) ? "right" : isUnsure ? "inconclusive" : "wrong";
    tally[outcome] += 1;
    if (result.notes.some((note) => note.includes("was repeated"))) tally.repeatedAStop += 1;
    if (outcome !== "right") console.log(`FAULT=${fault} was ${outcome}:\n${stderr.replace(/^gskit: .*\n/gm, "")}`);
  };
  await inLanes(AT_ONCE, runs, run).finally(() => burners.map((burner) => burner.kill()));
  console.log(`${RUNS} runs, ${AT_ONCE} at once, on busy cores`, tally);
}
