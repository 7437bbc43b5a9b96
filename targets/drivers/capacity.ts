/** A start spends most of its time waiting, so several can share a core. */
const STARTS_PER_CORE = 4;

/** Leaves half of the memory to whatever else runs there. */
export function capacityOf(cores: number, totalBytes: number, bytesPerStart: number): number {
  return Math.max(1, Math.min(cores * STARTS_PER_CORE, Math.floor(totalBytes / 2 / Math.max(bytesPerStart, 1))));
}
