export interface OptionSpec<Value = unknown> {
  readonly group?: string;
  readonly help: string;
  /** What the help shows after the flag. A switch has none. */
  readonly value?: string;
  readonly parse?: (text: string) => Value;
  readonly repeats?: true;
  /** It may be written as a map, whose keys and values this joins. Flags then add to a file's entries. */
  readonly pairs?: string;
  /** It is a command line: a list of words, or one text that is split as a shell would. */
  readonly words?: true;
  /** It holds several sets of these options, by name or in a list. */
  readonly table?: OptionTable;
  readonly isList?: true;
  /** Makes a path in it relative to the configuration file. */
  readonly anchor?: (text: string, folder: string) => string;
  readonly choices?: readonly string[];
  readonly default?: string;
  /** It is only a flag, only a key, or the same for all the targets of a run. */
  readonly scope?: "flag" | "file" | "run";
  /** It chooses rules or output, and so is left out of the command that repeats a failure. */
  readonly presentation?: true;
}

export type OptionTable = Readonly<Record<string, OptionSpec>>;

type Parsed<Spec> = Spec extends { table: infer Table }
  ? (ParsedOptions<Table> & { readonly name: string })[]
  : Spec extends { words: true }
    ? string[] | undefined
    : Spec extends { parse: (text: string) => infer Value }
      ? Spec extends { repeats: true }
        ? Value[]
        : Spec extends { default: string }
          ? Value
          : Value | undefined
      : boolean;
export type ParsedOptions<Table> = { readonly [Key in keyof Table]: Parsed<Table[Key]> };

/** Given options in one form, with every value as text. */
export interface Texts {
  readonly [key: string]: string | readonly string[] | Readonly<Record<string, Texts>> | undefined;
}

export function keyOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function flagOf(name: string): string {
  return `--${keyOf(name)}`;
}
