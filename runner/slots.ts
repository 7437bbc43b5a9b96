/** Limits how many starts run at once. Unlike a library's semaphore, the limit moves as the target is learnt. */
export class Slots {
  #limit = 1;
  #used = 0;
  readonly #waiting: (() => void)[] = [];

  get limit(): number {
    return this.#limit;
  }

  set limit(limit: number) {
    this.#limit = limit;
    this.#admit();
  }

  async use<T>(job: () => Promise<T>): Promise<T> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    try {
      return await job();
    } finally {
      this.#used -= 1;
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#used < this.#limit && this.#waiting.length > 0) {
      this.#used += 1;
      this.#waiting.shift()?.();
    }
  }
}
