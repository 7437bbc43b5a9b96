import { randomBytes } from "node:crypto";
import type { Container, NetworkCreateOptions } from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { ask, type Engine } from "./engine.ts";

const RUN_LABEL = "dev.gskit.run";
const SUBNET_TRIES = 8;

export async function removeContainer(container: Container): Promise<void> {
  await ask("remove a container", container.remove({ force: true, v: true }), 404, 409);
}

/** The last address but one of an IPv4 subnet. */
function farEndOf(subnet: string): string {
  const [address = "", bits] = subnet.split("/");
  const bytes = Buffer.from(address.split(".").map(Number));
  bytes.writeUInt32BE(bytes.readUInt32BE() + 2 ** (32 - Number(bits)) - 2);
  return bytes.join(".");
}

/** Names and labels what one run creates on an engine, and removes all of it at the end. */
export class Resources {
  readonly engine: Engine;
  readonly name: string = `gskit-${randomBytes(6).toString("hex")}`;
  readonly labels: Readonly<Record<string, string>> = { "dev.gskit.pid": String(process.pid), [RUN_LABEL]: this.name };
  readonly #context: RunContext;
  readonly #joined: string[] = [];
  #isWatched = false;

  constructor(engine: Engine, context: RunContext) {
    this.engine = engine;
    this.#context = context;
  }

  /** Call before creating anything that outlives one start. A run with only starts then pays for no sweep. */
  sweepAtTheEnd(): void {
    this.#context.signal.throwIfAborted();
    if (!this.#isWatched) this.#context.defer(() => this.sweep());
    this.#isWatched = true;
  }

  async sweep(): Promise<void> {
    const { docker } = this.engine;
    const filters = { label: [`${RUN_LABEL}=${this.name}`] };
    const containers = (await ask("list containers", docker.listContainers({ all: true, filters }))) ?? [];
    await Promise.all(containers.map(({ Id }) => removeContainer(docker.getContainer(Id))));
    const [networks = [], volumes] = await Promise.all([
      ask("list networks", docker.listNetworks({ filters })),
      ask("list volumes", docker.listVolumes({ filters })),
    ]);
    // Before a network can go, gskit's own container has to leave it.
    for (const network of this.#joined.splice(0))
      await ask(
        "leave a network",
        docker.getNetwork(network).disconnect({ Container: this.engine.home?.id, Force: true }),
        404,
      );
    await Promise.all([
      ...networks.map(({ Id }) => ask("remove a network", docker.getNetwork(Id).remove(), 404)),
      ...(volumes?.Volumes ?? []).map(({ Name }) => ask("remove a volume", docker.getVolume(Name).remove(), 404)),
    ]);
  }

  async #tryNetwork(options: NetworkCreateOptions, ...tolerated: number[]): Promise<boolean> {
    this.sweepAtTheEnd();
    return Boolean(
      await ask(
        "create a network",
        this.engine.docker.createNetwork({ ...options, Labels: this.labels }),
        ...tolerated,
      ),
    );
  }

  /** Puts gskit's own container on one of this run's internal networks, which leaves its routes as they are. */
  async join(network: string): Promise<void> {
    await ask("join a network", this.engine.docker.getNetwork(network).connect({ Container: this.engine.home?.id }));
    this.#joined.push(network);
  }

  async createNetwork(suffix: string): Promise<string> {
    const Name = `${this.name}_${suffix}`;
    await this.#tryNetwork({ Name });
    return Name;
  }

  /**
   * A network with no way out. Being internal is not enough: older engines still route to this machine's own
   * ports, and an internal network cannot publish any. So its default gateway is an address that nobody has.
   */
  async createClosedNetwork(suffix: string, { publishes }: { publishes: boolean }): Promise<string> {
    for (let attempt = 0; attempt < SUBNET_TRIES; attempt++) {
      // Only the engine knows which subnets are free, and it tells by handing one out.
      const Name = await this.createNetwork(suffix);
      const network = this.engine.docker.getNetwork(Name);
      const ranges = (await ask("describe a network", network.inspect()))?.IPAM?.Config ?? [];
      const Subnet = ranges.map((range) => range.Subnet ?? "").find((subnet) => subnet.includes(".")) ?? "";
      await ask("remove a network", network.remove());
      const options = {
        Name,
        Internal: !publishes,
        EnableIPv6: false,
        Options: { "com.docker.network.bridge.enable_ip_masquerade": "false" },
        IPAM: { Driver: "default", Config: [{ Subnet, AuxiliaryAddresses: { DefaultGatewayIPv4: farEndOf(Subnet) } }] },
      };
      // Another run may have been given the subnet in between.
      if (await this.#tryNetwork(options, ...(attempt < SUBNET_TRIES - 1 ? [400, 403, 409, 500] : []))) return Name;
    }
    throw new RunError("The engine has no free subnet.");
  }
}
