import type { Progress } from "../../suites/model/result.ts";
import type { Options } from "./options.ts";

export interface CheckOptions extends Omit<Options, "signal"> {
  /**
   * An AbortSignal cancels the run: the promise rejects with its reason, once everything has been removed.
   * A name such as "SIGINT" is the stop signal, as on the command line. To give both, use `stopSignal`.
   */
  readonly signal?: AbortSignal | string | undefined;
  /** The signal that stops the target. */
  readonly stopSignal?: string | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}
