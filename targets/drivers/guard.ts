import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";

/** Something to remove: a run on the engine, a namespace, a process group, the processes that have a variable, or a folder. */
export type Chore =
  | { readonly run: string }
  | { readonly namespace: string; readonly context: string }
  | { readonly group: number }
  | { readonly marker: string }
  | { readonly folder: string };

// Only a shell waits, so that Node is started for the reaper only if there is something to reap.
const WAIT = 'while read -r chore; do [ "$chore" = dismiss ] && exit; set -- "$@" "$chore"; done; exec "$@"';
const REAPER = fileURLToPath(new URL("reaper.js", import.meta.url));

/** Has chores done if this process dies first, even by SIGKILL: its pipe then closes. */
export class Guard {
  readonly #watcher: ChildProcess;

  constructor(...chores: Chore[]) {
    this.#watcher = spawn("/bin/sh", ["-c", WAIT, "gskit-guard", process.execPath, REAPER], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // Windows has no such shell, and there the next run sweeps up.
    this.#watcher.on("error", () => {}).unref();
    (this.#watcher.stdin as Socket).on("error", () => {}).unref();
    for (const chore of chores) this.add(chore);
  }

  add(chore: Chore): void {
    this.#watcher.stdin?.write(`${JSON.stringify(chore)}\n`);
  }

  /** Dismisses the guard if `cleanUp` works, and otherwise leaves the chores to it. */
  async after(cleanUp: () => unknown): Promise<void> {
    try {
      await cleanUp();
      this.#watcher.stdin?.write("dismiss\n");
    } finally {
      this.#watcher.stdin?.end();
    }
  }
}
