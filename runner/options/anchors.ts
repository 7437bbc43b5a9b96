import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

// Each makes the path in an option's text relative to the folder of the configuration file.

export function anchorPath(text: string, folder: string): string {
  const path = text.trim().replace(/^~(?=\/)/, homedir());
  return path === "" || path === "-" || isAbsolute(path) ? path : join(folder, path);
}

export function anchorAtFile(text: string, folder: string): string {
  return text.startsWith("@") ? `@${anchorPath(text.slice(1), folder)}` : text;
}

export function anchorMount(text: string, folder: string): string {
  return text.replace(/^[.~][^:]*/, (source) => anchorPath(source, folder).replace(/^(?![./])/, "./"));
}
