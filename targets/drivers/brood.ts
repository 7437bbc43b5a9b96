import { randomUUID } from "node:crypto";
import { pidsWithVariable } from "./proc.ts";
import { sendSignal } from "./program.ts";

/** Processes that are known by a variable that they inherit, and so can be found even after they leave their process group. */
export class Brood {
  readonly marker: string;

  constructor(marker = `GSKIT_BROOD_${randomUUID().replaceAll("-", "")}=1`) {
    this.marker = marker;
  }

  get env(): Record<string, string> {
    return Object.fromEntries([this.marker.split("=")]);
  }

  pids(): Promise<number[]> {
    return pidsWithVariable(this.marker);
  }

  async kill(): Promise<void> {
    for (const pid of await this.pids()) sendSignal(pid, "SIGKILL");
  }
}
