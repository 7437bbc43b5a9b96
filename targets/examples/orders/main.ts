import { withFault } from "./faults.ts";
import { createService } from "./service.ts";
import { gracefulShutdown, shutDownOnSignal } from "./shutdown.ts";

const port = Number(process.env.PORT ?? 3000);
const service = createService();
// Before listening, so that there is no moment when a signal would drop requests. In a copy, drop withFault.
shutDownOnSignal(withFault(gracefulShutdown(service), service, process.env.FAULT));
service.server.listen(port, () => console.log(`listening on ${port}`));
