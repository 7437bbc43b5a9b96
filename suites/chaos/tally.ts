import type { Refusal, Requests, Slice } from "../model/chaos.ts";

export type Fate = "completed" | "lost" | Refusal;

export const SLICE_MS = 50;
const SHOWN = { fromMs: -1000, toMs: 5000 };
/** Latencies are kept as counts, in bins that each span a factor of √2 from 0.1 ms up. */
const BINS = 40;
const LEAST_MS = 0.1;

interface Counts {
  completed: number;
  refused: number;
  lost: number;
  readonly latencies: Uint32Array;
}

function percentile(latencies: Uint32Array, share: number): number | undefined {
  let left = latencies.reduce((sum, amount) => sum + amount, 0) * share;
  if (left === 0) return undefined;
  const bin = latencies.findIndex((amount) => {
    left -= amount;
    return left <= 0;
  });
  return Number((LEAST_MS * Math.SQRT2 ** (bin + 0.5)).toPrecision(2));
}

/** Counts requests by fate and by when they began. Its size follows the time that it spans, not their number. */
export class Tally {
  readonly fates: Record<Fate, number> = {
    completed: 0,
    lost: 0,
    connection: 0,
    unavailable: 0,
    "accept-queue": 0,
    "idle-close": 0,
    stream: 0,
    induced: 0,
  };
  readonly #slices = new Map<number, Counts>();

  #sliceAt(index: number): Counts {
    const counts = this.#slices.get(index) ?? { completed: 0, refused: 0, lost: 0, latencies: new Uint32Array(BINS) };
    this.#slices.set(index, counts);
    return counts;
  }

  add(fate: Fate, beganAt: number, latencyMs?: number): void {
    this.fates[fate] += 1;
    const counts = this.#sliceAt(Math.floor(beganAt / SLICE_MS));
    counts[fate === "completed" || fate === "lost" ? fate : "refused"] += 1;
    if (latencyMs === undefined) return;
    const bin = Math.max(0, Math.min(BINS - 1, Math.floor(2 * Math.log2(latencyMs / LEAST_MS))));
    counts.latencies[bin] = (counts.latencies[bin] ?? 0) + 1;
  }

  /** Takes in another's counts, with its times moved by `shiftMs`. */
  absorb(other: Tally, shiftMs: number): void {
    for (const [fate, amount] of Object.entries(other.fates)) this.fates[fate as Fate] += amount;
    for (const [index, { completed, refused, lost, latencies }] of other.#slices) {
      const counts = this.#sliceAt(index + Math.round(shiftMs / SLICE_MS));
      counts.completed += completed;
      counts.refused += refused;
      counts.lost += lost;
      counts.latencies.set(counts.latencies.map((amount, bin) => amount + (latencies[bin] ?? 0)));
    }
  }

  get refusals(): Record<Refusal, number> {
    const { completed: _completed, lost: _lost, ...refusals } = this.fates;
    return refusals;
  }

  get requests(): Requests {
    const { completed, lost } = this.fates;
    const refused = Object.values(this.refusals).reduce((sum, amount) => sum + amount, 0);
    return { sent: completed + refused + lost, completed, refused, lost };
  }

  /** Those around time 0. */
  get slices(): Slice[] {
    return [...this.#slices]
      .filter(([index]) => index * SLICE_MS >= SHOWN.fromMs && index * SLICE_MS < SHOWN.toMs)
      .sort(([a], [b]) => a - b)
      .map(([index, { latencies, ...counts }]) => {
        const [median, p99] = [percentile(latencies, 0.5), percentile(latencies, 0.99)];
        return { atMs: index * SLICE_MS, ...counts, ...(median && p99 && { latencyMs: { median, p99 } }) };
      });
  }
}
