// What the plugins beside this file make of an import.

declare module "*?bundle" {
  /** A browser script or a style sheet, bundled and minified. */
  const text: string;
  export default text;
}

declare module "*?validator" {
  const validate: ((value: unknown) => boolean) & { errors?: { instancePath: string; message?: string }[] | null };
  export default validate;
}

declare module "*?fixes" {
  /** The marked lines of the adapters in this file's folder. */
  const stacks: readonly import("../../runner/stacks.ts").Stack[];
  export default stacks;
}
