import { setTimeout as sleep } from "node:timers/promises";
import type { RedisClientType } from "redis";

/** A blocking pop cannot be called off without the risk of losing a job, so an idle stop waits this long at most. */
const POP_SECONDS = 0.25;
/** Stands for the talk with a mail server. */
const SEND_MS = 1000;

async function sendMail(redis: RedisClientType, id: string): Promise<void> {
  console.log(`job ${id} began`);
  await sleep(SEND_MS);
  await redis.set(`done:${id}`, "1");
  console.log(`job ${id} finished`);
}

/** Takes jobs one at a time until `stop` is aborted. Resolves when the last one is finished. */
export async function work(redis: RedisClientType, stop: AbortSignal): Promise<void> {
  console.log("waiting for jobs");
  while (!stop.aborted) {
    const job = await redis.brPop("jobs", POP_SECONDS);
    // Even if the stop came during the pop: the job has left the queue, so nobody else will do it.
    if (job) await sendMail(redis, job.element);
  }
}
