import { blocked, inconclusive, notRecorded, pass, type Rule, warn } from "../model/rule.ts";
import { drain } from "../traffic/scenarios.ts";
import { finalDrain, lostWork } from "../traffic/work.ts";

const causes = {
  misleading: {
    cause:
      "The shutdown is raised as an error, or a wrapper replaces the server's status. Platforms then record a crash on each deploy.",
    fix: "Exit with 0 after a clean drain.",
  },
};

export const status: Rule<keyof typeof causes> = {
  id: "exit/status",
  requirement: "After a clean drain the exit status is 0, or 128 plus the number of the stop signal.",
  method: "gskit reads the status of the start in which every request finished. Any other status is a warning.",
  causes,
  blockedBy: ["signal/forwarded", "http/in-flight", "exit/prompt"],
  suitsWorkers: true,
  scenarios: () => [drain],

  judge(evidence) {
    const stop = finalDrain(evidence);
    if (!stop?.exit) return stop?.killed ? blocked("exit/prompt") : notRecorded;
    if (lostWork(stop)) return inconclusive("A request was cut, so there was no clean drain.");
    const { stopSignal, stopSignalNumber } = evidence.settings;
    const exited = `It exited with status ${stop.exit.status}`;
    if (stop.exit.status === 0) return pass(`${exited}.`);
    if (stop.exit.status === 128 + stopSignalNumber) return pass(`${exited}, which stands for ${stopSignal}.`);
    return warn("misleading", `${exited} after a clean drain.`, stop.events);
  },
};
