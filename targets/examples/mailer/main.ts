import { createClient, type RedisClientType } from "redis";
import { withFault } from "./faults.ts";
import { gracefulShutdown, shutDownOnSignal } from "./shutdown.ts";
import { work } from "./worker.ts";

const redis: RedisClientType = createClient({ url: process.env.REDIS_URL });
// With no listener, the client would throw where it could reconnect.
redis.on("error", (error: Error) => console.error(`redis: ${error.message}`));

const stop = new AbortController();
const working = redis.connect().then(() => work(redis, stop.signal));
// Before the first job can be taken. In a copy, drop withFault.
shutDownOnSignal(withFault(gracefulShutdown(redis, stop, working), process.env.FAULT));
