import { createService, listen } from "../service.ts";
import { gracefulShutdown, shutDownOnSignal } from "../shutdown.ts";
import { faults } from "./faults.ts";
import { lookalikes } from "./lookalikes.ts";
import { races } from "./races.ts";

const changes = { ...faults, ...lookalikes, ...races };
const service = createService();
let shutdown = gracefulShutdown(service);

for (const name of process.env.FAULT?.split(",").filter(Boolean) ?? []) {
  const change = changes[name];
  if (!change) {
    console.error(`FAULT takes any of: ${Object.keys(changes).join(", ")}`);
    process.exit(2);
  }
  shutdown = { ...shutdown, ...change(service, shutdown) };
}
shutDownOnSignal(shutdown);
listen(service);
