import { RunError } from "../suites/model/errors.ts";
import type { ProcessInfo } from "../suites/model/events.ts";
import type { Driver, Target } from "../suites/model/target.ts";
import { within } from "../suites/model/waiting.ts";
import { mainLine } from "../suites/signal/process-tree.ts";

const WATCH_INTERVAL_MS = 200;

/** A wrapper may outlive its server, or start another. With the wrapper gone, the target would end here. */
async function endWith(target: Target, server: ProcessInfo): Promise<void> {
  const exited = target.exited.then(() => true);
  while (!(await within(WATCH_INTERVAL_MS, exited))) {
    if (!(await target.processes()).some(({ pid }) => pid === server.pid)) return target.signal("SIGKILL");
  }
}

/** The same target, except that signals go straight to the server, as they would with the wrapper gone. */
function bypassWrapper(target: Target, serverDepth: number): Target {
  let server: ProcessInfo | undefined;
  return {
    exited: target.exited,
    addresses: () => target.addresses(),
    describeListeners: () => target.describeListeners(),
    processes: () => target.processes(),
    signalInside: async () => false,
    run: (command) => target.run(command),
    setFrozen: (isFrozen) => target.setFrozen(isFrozen),
    checkHealth: () => target.checkHealth(),
    dispose: () => target.dispose(),
    async signal(name): Promise<void> {
      if (name === "SIGKILL") return target.signal(name);
      const isFirst = server === undefined;
      server ??= mainLine(await target.processes())[serverDepth];
      const sent = server !== undefined && (await target.signalInside([server], name));
      if (!isFirst) return;
      if (!server || !sent) throw new RunError("It could not be signalled from inside its container.");
      // Should the watch fail, the grace period still ends the start.
      void Promise.allSettled([endWith(target, server)]);
    },
  };
}

export function bypassing(driver: Driver, serverDepth: number): Driver {
  return {
    info: driver.info,
    can: driver.can,
    stopSignal: driver.stopSignal,
    signalNumber: (name) => driver.signalNumber(name),
    runTask: (command) => driver.runTask(command),
    adopt: (address) => driver.adopt(address),
    runsSideBySide: () => driver.runsSideBySide(),
    capacity: (bytes) => driver.capacity(bytes),
    start: async (record) => bypassWrapper(await driver.start(record), serverDepth),
  };
}
