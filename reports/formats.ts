import type { Result } from "../suites/model/result.ts";

type Render = (results: readonly Result[]) => string;

/** Each format that can be written to a file, by its option. A renderer is loaded only when it is wanted. */
export const formats = {
  json: async (): Promise<Render> => (await import("./json.ts")).renderJson,
  junit: async (): Promise<Render> => (await import("./junit.ts")).renderJunit,
  html: async (): Promise<Render> => (await import("./html/render.ts")).renderHtml,
  markdown: async (): Promise<Render> => (await import("./markdown.ts")).renderMarkdown,
} as const;

export type Format = keyof typeof formats;
export const formatNames = Object.keys(formats) as Format[];
