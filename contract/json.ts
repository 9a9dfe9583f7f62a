/** For JSON whose shape nobody has promised. */

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

/** Undefined for text that is not JSON. The error is dropped, since it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object at the end of `path`, or an empty one. */
export function fieldsOf(value: unknown, ...path: string[]): Fields {
  let found = value;
  for (const key of path) found = isFields(found) ? found[key] : undefined;
  return isFields(found) ? found : NO_FIELDS;
}
