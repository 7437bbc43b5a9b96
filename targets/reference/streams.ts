/** Responses that never end by themselves. A drain that waited for them would wait for ever. */
export class Streams {
  readonly #open = new Map<string, Set<() => void>>();

  /** `end` finishes the stream in its own protocol. */
  add(kind: "sse" | "mcp" | "grpc", stream: NodeJS.EventEmitter, end: () => void): void {
    const ends = this.#open.get(kind) ?? new Set();
    this.#open.set(kind, ends.add(end));
    stream.once("close", () => ends.delete(end));
  }

  end(...kinds: string[]): void {
    for (const kind of kinds) for (const end of this.#open.get(kind) ?? []) end();
  }
}
