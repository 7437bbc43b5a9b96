/** Text that is safe to put in a page as it is. Never make one from outside text. */
export class Markup {
  constructor(readonly text: string) {}
}

/** Strings are escaped, lists are joined, and `false` and `undefined` leave nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];
export type Tag = (strings: TemplateStringsArray, ...values: Content[]) => Markup;

/** A template tag that cleans and escapes every value. Attributes must be quoted. */
export function tagWith(clean: (text: string) => string): Tag {
  const textOf = (value: Content): string => {
    if (value instanceof Markup) return value.text;
    if (value === false || value === undefined) return "";
    if (typeof value === "object" && value !== null) return value.map(textOf).join("");
    return clean(String(value)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  };
  return (strings, ...values) =>
    new Markup(strings.map((part, index) => part.replace(/\n\s*/g, "\n") + textOf(values[index])).join(""));
}

/** For code that also runs in the browser, where `inert` cannot, on text that is already inert. */
export const markup: Tag = tagWith(String);
