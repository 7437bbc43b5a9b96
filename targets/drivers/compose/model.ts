// The parts of a Compose file that gskit reads, as `docker compose config` normalises them. Other keys pass through.

export interface Mount {
  readonly type: string;
  readonly source?: string;
  readonly target: string;
  readonly read_only?: boolean;
  readonly volume?: { readonly nocopy?: boolean };
}

export interface Hook {
  readonly command: readonly string[];
  readonly user?: string;
  readonly privileged?: boolean;
  readonly working_dir?: string;
  readonly environment?: Variables;
}

export type Variables = Readonly<Record<string, string | null>>;

export interface Service {
  readonly [key: string]: unknown;
  readonly image?: string;
  readonly build?: { readonly [key: string]: unknown; readonly args?: Variables };
  readonly container_name?: string;
  readonly command?: readonly string[] | null;
  readonly entrypoint?: readonly string[] | null;
  readonly environment?: Variables;
  readonly depends_on?: Readonly<Record<string, { readonly condition?: string }>>;
  readonly deploy?: { readonly resources?: unknown };
  readonly healthcheck?: { readonly test?: readonly string[]; readonly disable?: boolean };
  readonly ports?: readonly { readonly target: number; readonly protocol?: string }[];
  readonly networks?: Readonly<Record<string, { readonly aliases?: readonly string[] } | null>>;
  readonly network_mode?: string;
  readonly extra_hosts?: readonly string[];
  readonly links?: readonly string[];
  readonly volumes?: readonly Mount[];
  readonly volumes_from?: readonly string[];
  readonly stop_signal?: string;
  readonly post_start?: readonly Hook[];
  readonly pre_stop?: readonly Hook[];
}

export interface Resource {
  readonly name?: string;
  readonly external?: boolean;
}

/** A secret or a config. */
export interface Content extends Resource {
  readonly file?: string;
  readonly environment?: string;
  readonly content?: string;
}

export interface Project {
  readonly services: Readonly<Record<string, Service>>;
  readonly networks?: Readonly<Record<string, Resource>>;
  readonly volumes?: Readonly<Record<string, Resource>>;
  readonly secrets?: Readonly<Record<string, Content>>;
  readonly configs?: Readonly<Record<string, Content>>;
}

/** The normalised file is itself a Compose file, so each `$` in it is doubled. */
export function literal(text: string): string {
  return text.replaceAll("$$", () => "$");
}

export function escaped(text: string): string {
  return text.replaceAll("$", () => "$$");
}

export function variablesOf(variables: Variables = {}): [string, string][] {
  return Object.entries(variables).flatMap(([name, value]) => (value === null ? [] : [[name, literal(value)]]));
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>> | undefined,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, change(value, key)]));
}
