export interface Route {
  readonly method: string;
  readonly path: string;
}

export interface Hints {
  readonly slow?: Route | undefined;
  readonly hang?: Route | undefined;
  readonly ws?: Route | undefined;
}

/** What scenarios and rules know besides the timelines. */
export interface Settings {
  readonly stopSignal: string;
  readonly stopSignalNumber: number;
  readonly graceMs: number;
  readonly shutdownTimeoutMs: number | undefined;
  readonly secondSignal: "kills" | "ignored";
  readonly hints: Hints;
  readonly readyPath: string | undefined;
  /** The user's headers, with lower-case names. They go only to routes that the user named. */
  readonly headers: Readonly<Record<string, string>>;
  /** A random path, so that unhinted requests reach no real handler. */
  readonly unusedPath: string;
}
