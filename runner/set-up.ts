import { randomBytes } from "node:crypto";
import { UsageError } from "../suites/model/errors.ts";
import type { Settings } from "../suites/model/settings.ts";
import type { Driver } from "../suites/model/target.ts";
import type { Watchers } from "../targets/drivers/container/image.ts";
import { environmentOf } from "./options/parse.ts";
import type { Options } from "./options/table.ts";

/** Loads only the driver that is needed: the engine's client takes a while to import. */
export async function openDriver(options: Options, watchers: Watchers): Promise<Driver> {
  const { image, command, port, init, reach } = options;
  const env = environmentOf(options);
  if (image) {
    const { ContainerDriver } = await import("../targets/drivers/container/driver.ts");
    return ContainerDriver.open({ image, env, port, init, reach }, watchers);
  }
  const { ProcessDriver } = await import("../targets/drivers/process/driver.ts");
  return new ProcessDriver({ command, env, port });
}

export function settingsFor(options: Options, driver: Driver): Settings {
  const stopSignal = options.signal ?? driver.stopSignal;
  const stopSignalNumber = driver.signalNumber(stopSignal);
  if (stopSignalNumber === undefined) {
    throw new UsageError(
      `${options.signal ? "--signal" : "The image's STOPSIGNAL"} ${stopSignal} is not a signal. Try --signal SIGTERM.`,
    );
  }
  if (options.signal === "SIGKILL" || stopSignal === "SIGSTOP")
    throw new UsageError(`--signal ${stopSignal} cannot be handled by any server.`);
  const { slow, hang, upload, download, ws, sse, mcp, grpc, body, grpcPayload } = options;
  return {
    stopSignal,
    stopSignalNumber,
    graceMs: options.grace,
    shutdownTimeoutMs: options.shutdownTimeout,
    secondSignal: options.secondSignal,
    hints: {
      slow,
      hang,
      upload,
      download,
      ws,
      sse,
      mcp,
      grpc,
      body,
      grpcPayload,
      wsProtocols: options.wsProtocol,
      wsMessages: options.wsMessage,
    },
    requiresTls: options.tls || options.ca !== undefined,
    ca: options.ca,
    forwarded: driver.info.reach === "published",
    readyPath: options.ready,
    headers: Object.fromEntries(options.header),
    unusedPath: `/gskit-${randomBytes(6).toString("hex")}`,
  };
}
