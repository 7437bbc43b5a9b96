// A run as it is drawn. This plain data crosses to the browser. Its text is inert, and its times are
// milliseconds since the stop began.

export type Ending = "complete" | "error" | "cut" | "refused" | "closed" | "abandoned";
export type Glyph = Ending | "step" | "goodbye" | "signal" | "exit" | "killed" | "log";
export type BandName = "boot" | "serving" | "hook" | "delay" | "drain" | "cleanup" | "margin";
export type Span = readonly [from: number, to: number];

/** One with no glyph is listed, but not drawn. A tuple, since there may be 50,000. */
export type Moment = readonly [at: number, text: string, glyph?: Glyph];

export interface Pin {
  /** The fragment of the rule that cites this moment. */
  readonly rule: string;
  readonly number: number;
  readonly at: number;
}

export interface Lane {
  /** `ticks` and `group` fold their children: as one mark each, or as one bar for all. */
  readonly kind: "server" | "connection" | "log" | "group" | "ticks";
  readonly label: string;
  /** How it ended, in a word or two. */
  readonly note: string;
  readonly span: Span;
  readonly glyph?: Glyph | undefined;
  readonly moments?: readonly Moment[];
  readonly bands?: readonly { readonly name: BandName; readonly span: Span }[];
  readonly pins?: readonly Pin[] | undefined;
  readonly children?: readonly Lane[];
  readonly isMinor?: boolean;
}

/** A moment that is marked across every lane. */
export interface Flag {
  readonly kind: "signal" | "listener" | "exit" | "killed" | "grace";
  readonly at: number;
  readonly text: string;
}

export interface View {
  readonly name: string;
  readonly span: Span;
}

export interface Sheet {
  readonly lanes: readonly Lane[];
  readonly flags: readonly Flag[];
  /** The first is shown at first. */
  readonly views: readonly [View, ...View[]];
  readonly connections: number;
}
