// Compares gskit's verdicts with those that by-hand found. Usage: check.ts [NAME...]
import { testWith } from "../testing/gskit.ts";
import protocols from "./protocols.json" with { type: "json" };
import servers from "./servers.json" with { type: "json" };

const names = process.argv.slice(2);
let wrong = 0;

for (const { name, hints, expected, unhinted } of [...servers, ...protocols]) {
  if (names.length > 0 && !names.includes(name)) continue;
  for (const [way, flags, statuses] of [
    ["hints", hints, expected],
    ["no hints", [], { ...expected, ...unhinted }],
  ] as const) {
    const reach = process.env.REACH ?? "auto";
    const { rule, stderr, result } = await testWith(["--image", `gskit-field/${name}`, "--reach", reach, ...flags]);
    const differences = Object.entries(statuses).filter(([id, status]) => rule(id)?.status !== status);
    console.log(
      `${differences.length > 0 ? "WRONG" : "right"}  ${name}, ${way} (${result.durationMs} ms, ${result.runs.length} starts)`,
    );
    for (const [id, status] of differences)
      console.log(`       ${id}: expected ${status}, got ${rule(id)?.status}: ${rule(id)?.summary}`);
    if (process.env.VERBOSE) console.log(stderr);
    wrong += differences.length;
  }
}
process.exitCode = wrong > 0 ? 1 : 0;
