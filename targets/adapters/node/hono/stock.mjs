import { server } from "./app.mjs";

process.on("SIGTERM", () => server.close((error) => process.exit(error ? 1 : 0)));
