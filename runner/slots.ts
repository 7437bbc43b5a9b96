/** Limits how many starts run at once. Unlike a library's semaphore, the limit moves as the target is learnt. */
export class Slots {
  #limit = 1;
  #used = 0;
  #isTakenWhole = false;
  readonly #waiting: { readonly wantsAll: boolean; admit(): void }[] = [];

  get limit(): number {
    return this.#limit;
  }

  set limit(limit: number) {
    this.#limit = limit;
    this.#admit();
  }

  /** A job that `wantsAll` runs with no other. It waits for the rest, and so holds none of them up. */
  async use<T>(job: () => Promise<T>, wantsAll = false): Promise<T> {
    await new Promise<void>((admit) => {
      this.#waiting.push({ wantsAll, admit });
      // Later in this turn, so that jobs that are handed in together are weighed together.
      queueMicrotask(() => this.#admit());
    });
    try {
      return await job();
    } finally {
      this.#used -= 1;
      this.#isTakenWhole = false;
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#used < this.#limit && !this.#isTakenWhole) {
      const sharing = this.#waiting.findIndex(({ wantsAll }) => !wantsAll);
      const [next] = sharing >= 0 || this.#used === 0 ? this.#waiting.splice(Math.max(sharing, 0), 1) : [];
      if (!next) return;
      this.#used += 1;
      this.#isTakenWhole = next.wantsAll;
      next.admit();
    }
  }
}
