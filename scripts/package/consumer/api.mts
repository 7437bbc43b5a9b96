import assert from "node:assert/strict";
import { check, type Result, summarize, UsageError } from "gskit";

const result: Result = await check({ command: [process.execPath, "server.mjs"], only: "exit/status", env: { A: 1 } });
assert.equal(result.verdict, "pass", summarize(result));
// @ts-expect-error An option that does not exist is a type error too.
await assert.rejects(check({ imgae: "myapp" }), UsageError);
