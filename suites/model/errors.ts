/** A failure that the user can act on, shown with no stack trace. */
export class GskitError extends Error {
  /** Lines to show under the message, such as the target's last output. */
  readonly details: readonly string[];

  constructor(message: string, details: readonly string[] = []) {
    super(message);
    this.details = details;
  }
}

/** Wrong usage or configuration. */
export class UsageError extends GskitError {
  override name = "UsageError";
}

/** The test could not run. */
export class RunError extends GskitError {
  override name = "RunError";
}

/** The target failed to come up, which running beside another copy of itself may explain. */
export class NotReady extends RunError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message.trim() : String(error);
}
