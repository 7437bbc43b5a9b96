import type { Blueprint } from "./blueprint.ts";

/** A URL that is not the web's, or a variable that is named after a store. */
const NAMES_A_STORE =
  /(?<!https?):\/\/|(?<![a-z])(db|database|datasource|dsn|pg|postgres|mysql|mongo|redis|jdbc)|_host=|connection/i;

/** Whether anything that a container is given may lead to data that its copies would have in common. */
export function mayShareData({ config, image, networks }: Blueprint): boolean {
  const { Env = [], Cmd = [], HostConfig: { Binds, Mounts, VolumesFrom } = {} } = config;
  const hasMounts = [Binds, Mounts, VolumesFrom].some((each) => each?.length);
  const texts = [Env, Cmd, image.Config?.Env, image.Config?.Cmd].flat();
  return networks.length > 0 || hasMounts || texts.some((text) => NAMES_A_STORE.test(text ?? ""));
}
