import { testShutdown } from "gskit/vitest";

testShutdown({ command: [process.execPath, "server.mjs"], only: ["exit/status", "http/in-flight"] });
