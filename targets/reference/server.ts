import { createService, listen } from "./service.ts";
import { gracefulShutdown, shutDownOnSignal } from "./shutdown.ts";

const service = createService();
// Before listening, so that there is no moment when a signal would drop requests.
shutDownOnSignal(gracefulShutdown(service));
listen(service);
