/** Containers run on Linux, whose numbers differ from those of the machine that runs gskit. */
const LINUX_SIGNALS =
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
    .split(" ")
    .map((name) => `SIG${name}`);
const RTMIN = 34;

export function linuxSignalNumber(name: string): number | undefined {
  const [realTime, offset = 0] = /^SIGRTMIN(?:\+(\d+))?$/.exec(name) ?? [];
  return realTime ? RTMIN + Number(offset) : LINUX_SIGNALS.indexOf(name) + 1 || undefined;
}

/** `15`, `term` and `SIGTERM` are all SIGTERM. */
export function signalName(text: string): string {
  const name = text.trim().toUpperCase();
  if (!/^\d+$/.test(name)) return name.startsWith("SIG") ? name : `SIG${name}`;
  return LINUX_SIGNALS[Number(name) - 1] ?? (Number(name) >= RTMIN ? `SIGRTMIN+${Number(name) - RTMIN}` : name);
}
