import { randomBytes } from "node:crypto";
import type { NetworkCreateOptions } from "dockerode";
import { RunError } from "../../../suites/model/errors.ts";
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

  async #tryNetwork(options: NetworkCreateOptions, ...tolerated: number[]): Promise<boolean> {
    this.requireOpen();
    return Boolean(
      await this.engine.ask(
        "create a network",
        this.engine.docker.createNetwork({ ...options, Labels: this.labels }),
        ...tolerated,
      ),
    );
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
      const ranges = (await this.engine.ask("describe a network", network.inspect()))?.IPAM?.Config ?? [];
      const Subnet = ranges.map((range) => range.Subnet ?? "").find((subnet) => subnet.includes(".")) ?? "";
      await this.engine.ask("remove a network", network.remove());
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
