import { spawnSync } from "node:child_process";
import { median } from "./measure.ts";

export type Command = readonly string[];

function secondsFor([program = "", ...args]: Command, statuses: readonly number[]): number {
  const beganAt = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (!statuses.includes(status ?? -1)) throw new Error(`${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
  return (performance.now() - beganAt) / 1000;
}

/** Prints medians and their ratios to the first, with the commands taking turns so that a noisy moment hits them alike. */
export function compare(title: string, commands: Record<string, Command>, { rounds = 5, statuses = [0] } = {}): void {
  console.log(`${title}, medians of ${rounds}`);
  const times = Array.from({ length: rounds }, () => Object.values(commands).map((each) => secondsFor(each, statuses)));
  const medianOf = (index: number): number => median(times.map((round) => round[index] ?? 0));
  for (const [index, name] of Object.keys(commands).entries())
    console.log(`  ${name.padEnd(28)} ${medianOf(index).toFixed(2)} s  ${(medianOf(index) / medianOf(0)).toFixed(2)}x`);
}
