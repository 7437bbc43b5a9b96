import type { Socket } from "node:net";
import { Duplex } from "node:stream";

/** Part of a request that is kept back from the server. */
export class Remainder {
  readonly #write: (bytes: Buffer) => void;
  #bytes: Buffer = Buffer.alloc(0);

  constructor(write: (bytes: Buffer) => void) {
    this.#write = write;
  }

  sendHalfOf(bytes: Buffer): void {
    this.#bytes = bytes;
    this.#send(Math.floor(bytes.length / 2));
  }

  drip(): void {
    // Never the last few: some servers take a bare CR or LF for the end of a head.
    if (this.#bytes.length > 8) this.#send(1);
  }

  release(): void {
    this.#send(this.#bytes.length);
  }

  #send(length: number): void {
    if (length > 0) this.#write(this.#bytes.subarray(0, length));
    this.#bytes = this.#bytes.subarray(length);
  }
}

/** Lets node:http parse the response while the head that it wrote goes out through `remainder`. */
export function withholdHead(socket: Socket, remainder: Remainder, done: Promise<unknown>): Duplex {
  const stream = new Duplex({
    read: (): void => void socket.resume(),
    write(chunk: Buffer, _encoding, next): void {
      if (chunk.length > 0) remainder.sendHalfOf(chunk);
      next();
    },
  });
  const forward = (chunk: Buffer): boolean => stream.push(chunk);
  const end = (): boolean => stream.push(null);
  const fail = (error: Error): Duplex => stream.destroy(error);
  socket.on("data", forward).on("end", end).on("error", fail);
  void done.then(() => socket.off("data", forward).off("end", end).off("error", fail));
  return stream;
}
