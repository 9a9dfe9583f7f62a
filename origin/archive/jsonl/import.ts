import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { BirdgateError } from "../../../contract/errors.ts";
import { MANIFEST_NAME } from "../../export/jsonl/manifest.ts";
import type { Home } from "../../home.ts";
import type { ImportOptions } from "../import.ts";
import type { ImportReport } from "../report.ts";
import { writeImport } from "../staging.ts";
import { openJsonlExport } from "./folder.ts";
import { takeInJsonl } from "./take-in.ts";

/** Whether it is a folder that `birdgate export` filled with JSONL, or that folder's manifest. */
export function isJsonlExport(path: string): boolean {
  return existsSync(basename(path) === MANIFEST_NAME ? path : join(path, MANIFEST_NAME));
}

export async function importJsonl(
  home: Home,
  paths: readonly string[],
  options: ImportOptions,
): Promise<ImportReport> {
  const other = paths.find((path) => !isJsonlExport(path));
  if (other !== undefined) {
    throw new BirdgateError(
      "not_an_export",
      `${other} is not one of birdgate's own exports, as the rest are. Import it with a command of its own.`,
    );
  }
  if (options.select) {
    throw new BirdgateError(
      "invalid_selection",
      "One of birdgate's own exports is imported whole. Leave out --select, or give filters to `birdgate export`.",
    );
  }
  const exports = [...new Set(paths)].map(openJsonlExport);
  return writeImport(home, options, (store, writer) =>
    takeInJsonl(exports, store, writer, options),
  );
}
