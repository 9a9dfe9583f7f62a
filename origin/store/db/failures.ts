import { BirdgateError, errorCode, errorMessage } from "../../../contract/errors.ts";

/** Puts a failure of SQLite's into words that name the fix. Any other error passes through. */
export function explainFailure(cause: unknown, path: string): unknown {
  const explained = (code: string, message: string): BirdgateError =>
    new BirdgateError(code, message, { cause });

  switch (/^SQLITE_([A-Z]+)/.exec(errorCode(cause) ?? "")?.[1]) {
    case "BUSY":
      return explained(
        "database_busy",
        `Another birdgate command is writing to ${path}, probably an import or a sync. Try again when it has finished.`,
      );
    case "FULL":
    case "IOERR":
      return explained(
        "database_unwritable",
        `Could not use ${path}: ${errorMessage(cause)}. The disk may be full. What was stored earlier is safe: free some space and run the command again.`,
      );
    case "NOTADB":
    case "CORRUPT":
      return explained(
        "database_corrupt",
        `${path} is corrupt, or not a SQLite database (${errorMessage(cause)}). \`birdgate db check\` says whether it can be mended; if not, restore a backup or move the file away and import again.`,
      );
    case "CANTOPEN":
    case "READONLY":
    case "PERM":
      return explained(
        "database_inaccessible",
        `Cannot open ${path}: ${errorMessage(cause)}. Check that it and its folder are yours to read and write.`,
      );
    default:
      return cause;
  }
}
