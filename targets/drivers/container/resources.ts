import { randomBytes } from "node:crypto";
import type { NetworkCreateOptions } from "dockerode";
import { messageOf } from "../../../suites/model/errors.ts";
import type { RunContext } from "../../../suites/model/surroundings.ts";
import { Guard } from "../guard.ts";
import type { Engine } from "./engine.ts";
import { labelsFor, sweepDeadRuns, sweepRun } from "./sweep.ts";

const SUBNET_TRIES = 8;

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
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly #context: RunContext;

  static async open(engine: Engine, context: RunContext): Promise<Resources> {
    const name = `gskit-${randomBytes(6).toString("hex")}`;
    const labels = await labelsFor(engine, name);
    context.signal.throwIfAborted();
    const guard = new Guard({ run: name });
    void engine.watchForHang(context.signal).then((hang) => hang && context.fail(hang));
    const tidied = Promise.allSettled([sweepDeadRuns(engine)]);
    context.defer(() => guard.after(() => Promise.all([sweepRun(engine, name), tidied])));
    return new Resources(engine, name, labels, context);
  }

  private constructor(engine: Engine, name: string, labels: Resources["labels"], context: RunContext) {
    this.engine = engine;
    this.name = name;
    this.labels = labels;
    this.#context = context;
  }

  /** Call before creating anything, so that nothing is made after the sweep. */
  requireOpen(): void {
    this.#context.signal.throwIfAborted();
  }

  async #createNetwork(options: NetworkCreateOptions): Promise<void> {
    this.requireOpen();
    await this.engine.ask("create a network", this.engine.docker.createNetwork({ ...options, Labels: this.labels }));
  }

  /** Puts gskit's own container on one of this run's internal networks, which leaves its routes as they are. */
  async join(network: string): Promise<void> {
    await this.engine.ask(
      "join a network",
      this.engine.docker.getNetwork(network).connect({ Container: this.engine.home?.id }),
    );
  }

  async createNetwork(suffix: string): Promise<string> {
    const Name = `${this.name}_${suffix}`;
    await this.#createNetwork({ Name });
    return Name;
  }

  /** Only the engine knows which subnets are free, and it tells by handing one out. */
  async #freeSubnet(suffix: string): Promise<string> {
    const { docker, ask } = this.engine;
    const network = docker.getNetwork(await this.createNetwork(suffix));
    const ranges = (await ask("describe a network", network.inspect()))?.IPAM?.Config ?? [];
    await ask("remove a network", network.remove());
    return ranges.map((range) => range.Subnet ?? "").find((subnet) => subnet.includes(".")) ?? "";
  }

  /**
   * A network with no way out. Being internal is not enough: older engines still route to this machine's own
   * ports, and an internal network cannot publish any. So its default gateway is an address that nobody has.
   */
  async createClosedNetwork(suffix: string, { publishes }: { publishes: boolean }): Promise<string> {
    const closed = {
      Name: `${this.name}_${suffix}`,
      Internal: !publishes,
      EnableIPv6: false,
      Options: { "com.docker.network.bridge.enable_ip_masquerade": "false" },
    };
    for (let attempt = 1; ; attempt++) {
      const Subnet = await this.#freeSubnet(suffix);
      const Config = [{ Subnet, AuxiliaryAddresses: { DefaultGatewayIPv4: farEndOf(Subnet) } }];
      try {
        await this.#createNetwork({ ...closed, IPAM: { Driver: "default", Config } });
      } catch (error) {
        // Newer engines give an internal network no route at all.
        if (/no gateway can be set/.test(messageOf(error))) await this.#createNetwork(closed);
        // Another run may have been given the subnet in between.
        else if (attempt < SUBNET_TRIES) continue;
        else throw error;
      }
      return closed.Name;
    }
  }
}
