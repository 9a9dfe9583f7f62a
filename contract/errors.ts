/**
 * A failure that we expected and can explain. The message names the cause and the fix and is safe
 * to show to the owner; `code` is stable, for programs; `cause` keeps the internal reason.
 */
export class BirdgateError extends Error {
  override name = "BirdgateError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The `code` of one of our errors, or of one from Node or SQLite. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string"
    ? error.code
    : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
