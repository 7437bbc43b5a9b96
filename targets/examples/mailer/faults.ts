// A mistake for gskit to find. Leave this file out of a copy.
import type { Shutdown } from "./shutdown.ts";

export function withFault(correct: Shutdown, fault: string | undefined): Shutdown {
  if (!fault) return correct;
  if (fault === "job-abandoned") return { ...correct, finishJob: () => Promise.resolve() };
  throw new Error(`FAULT is "${fault}", but must be job-abandoned.`);
}
