import { deadline } from "./exit/deadline.ts";
import { prompt } from "./exit/prompt.ts";
import { status } from "./exit/status.ts";
import { inFlight } from "./http/in-flight.ts";
import { newConnections } from "./http/new-connections.ts";
import type { Rule } from "./model/rule.ts";
import { forwarded } from "./signal/forwarded.ts";
import { second } from "./signal/second.ts";
import { closeFrame } from "./websocket/close-frame.ts";

/** The contract, in the order that it is reported. A rule comes after those that block it. */
export const rules: readonly Rule[] = [
  forwarded,
  inFlight,
  newConnections,
  closeFrame,
  second,
  deadline,
  prompt,
  status,
];
