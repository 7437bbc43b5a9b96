import { randomInt } from "node:crypto";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { RunError } from "../../../suites/model/errors.ts";

/** A server that binds `localhost` may get either. */
export const LOOPBACK_HOSTS: readonly string[] = ["127.0.0.1", "::1"];

const CLAIM_MS = 30_000;

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: 1000 });
    const finish = (taken: boolean): void => {
      socket.destroy();
      resolve(taken);
    };
    socket.on("connect", () => finish(true));
    socket.on("timeout", () => finish(true));
    socket.on("error", () => finish(false));
  });
}

export async function isListening(port: number): Promise<boolean> {
  return (await Promise.all(LOOPBACK_HOSTS.map((host) => accepts(host, port)))).includes(true);
}

/** A killed worker may hold the port for a moment after its parent has gone. */
export async function requireFree(port: number, patienceMs: number, remoteHost?: string): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (await (remoteHost ? accepts(remoteHost, port) : isListening(port))) {
    if (performance.now() >= deadline) {
      throw new RunError(
        `Something else already listens on port ${port}. Stop it or choose another port: gskit starts the server itself.`,
      );
    }
    await sleep(20);
  }
}

/** Keeps other gskit runs off a port while its server boots. Only Linux has sockets with a name and no file. */
function claim(port: number): Promise<boolean> {
  if (process.platform !== "linux") return Promise.resolve(true);
  return new Promise((resolve) => {
    const lock = createServer().unref();
    lock.on("error", ({ code }: NodeJS.ErrnoException) => resolve(code !== "EADDRINUSE"));
    lock.listen({ path: `\0gskit-port-${port}`, exclusive: true }, () => resolve(true));
    setTimeout(() => lock.close(), CLAIM_MS).unref();
  });
}

/** Below the ephemeral range, where gskit's own outgoing connections could take the port first. */
export async function freePort(
  candidates = Array.from({ length: 50 }, () => randomInt(15_000, 32_000)),
): Promise<number> {
  const port = await getPort({ port: candidates });
  return (await claim(port)) ? port : freePort();
}
