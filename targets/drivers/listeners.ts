export interface Listener {
  readonly port: number;
  readonly loopback: boolean;
  readonly inode: string;
}

const LISTEN_STATE = "0A";
/** 127.0.0.11, where the engine answers for names inside every container on a network of its own. */
const ENGINE_DNS = "0B00007F";
/** 127.0.0.0/8, also mapped into IPv6, and ::1, as little-endian words. */
const LOOPBACK = /^((0{16}FFFF0000)?[0-9A-F]{6}7F|0{24}01000000)$/;

/** The listening sockets in the text of /proc/net/tcp and /proc/net/tcp6. */
export function parseListeners(tables: string): Listener[] {
  return tables.split("\n").flatMap((line) => {
    const [, local = "", , state, , , , , , inode = ""] = line.trim().split(/\s+/);
    const [address = "", port = ""] = local.split(":");
    return state === LISTEN_STATE && address !== ENGINE_DNS
      ? [{ port: Number.parseInt(port, 16), loopback: LOOPBACK.test(address), inode }]
      : [];
  });
}

export function portsOf(listeners: readonly Listener[]): number[] {
  return [...new Set(listeners.map(({ port }) => port))].sort((a, b) => a - b);
}

export function describeListeners(listeners: readonly Listener[]): string {
  const ports = portsOf(listeners).map(
    (port) => `${port}${listeners.some((each) => each.port === port && !each.loopback) ? "" : " (loopback only)"}`,
  );
  return ports.length === 0 ? "It listens on no port." : `It listens on ${ports.join(", ")}.`;
}
