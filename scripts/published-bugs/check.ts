// Each published bug must fail its rule on the faulty version, and not on the good one. Usage: check.ts [NAME...]
import { testWith } from "../testing/gskit.ts";
import bugs from "./bugs.json" with { type: "json" };

const names = process.argv.slice(2);
let wrong = 0;

for (const { name, rule: id, faulty, good, goodStatus, flags } of bugs) {
  if (names.length > 0 && !names.includes(name)) continue;
  for (const [image, expected] of [
    [faulty, "fail"],
    [good, goodStatus],
  ] as const) {
    const { status, summary } =
      (await testWith(["--image", image, "--only", id, "--reach", process.env.REACH ?? "auto", ...flags])).rule(id) ??
      {};
    console.log(`${status === expected ? "right" : "WRONG"}  ${image}: ${id} ${status}. ${summary}`);
    if (status !== expected) wrong += 1;
  }
}
process.exitCode = wrong > 0 ? 1 : 0;
