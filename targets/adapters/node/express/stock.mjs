import { server } from "./app.mjs";

// https://expressjs.com/en/advanced/healthcheck-graceful-shutdown.html
process.on("SIGTERM", () => server.close());
