import type { Span } from "./sheet.ts";

const TICK_SPACING = 72;

/** Such as "+14 ms" or "−1.25 s". */
export function formatOffset(ms: number, isExact = false): string {
  const size = Math.abs(ms);
  const isShort = size < 999.5;
  const amount = Number(isShort ? size.toFixed(isExact || size < 10 ? 1 : 0) : (size / 1000).toFixed(isExact ? 4 : 2));
  return amount === 0 ? "0" : `${ms < 0 ? "−" : "+"}${amount} ${isShort ? "ms" : "s"}`;
}

/** Places moments on a track. Places are percentages, so that a drawing fits any width without a script. */
export class Scale {
  constructor(
    readonly span: Span,
    /** In pixels, for deciding what fits. */
    readonly width: number,
  ) {}

  shows(at: number): boolean {
    return at >= this.span[0] && at <= this.span[1];
  }

  /** What is out of view is placed at the edge. */
  percent(at: number): number {
    const [from, to] = this.span;
    return Math.round(Math.max(0, Math.min(1, (at - from) / (to - from))) * 10_000) / 100;
  }

  pixel(at: number): number {
    return (this.percent(at) * this.width) / 100;
  }

  /** Round moments, far enough apart to be labelled. */
  ticks(): number[] {
    const [from, to] = this.span;
    const least = ((to - from) * TICK_SPACING) / Math.max(this.width, TICK_SPACING);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
  }
}
