import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Choices that follow from a seed. */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // The first values of neighbouring seeds are alike.
    this.#generator.jump();
  }

  chance(share: number): boolean {
    return uniformFloat64(this.#generator) < share;
  }

  between(least: number, most: number): number {
    return least + Math.floor(uniformFloat64(this.#generator) * (most - least + 1));
  }

  /** Small values are as likely as large ones, by order of size. */
  scaled(least: number, most: number): number {
    return Math.min(most, Math.floor(least * ((most + 1) / least) ** uniformFloat64(this.#generator)));
  }

  seed(): number {
    return this.between(0, 2 ** 31 - 1);
  }
}
