import { BirdgateError } from "../../contract/errors.ts";
import type { Collection } from "../records/records.ts";
import type { Export } from "./exports.ts";
import type { DataFile, FileKind } from "./files/layout.ts";
import { missingFiles } from "./read-export.ts";
import { isBookmarksCapture } from "./readers/capture.ts";
import type { Skipped } from "./report.ts";
import { COLLECTION_OF_SLICE, SLICE_OF_KIND, type Slice } from "./selection.ts";

/** Nothing that can be read comes from these, so a restore loses nothing without them. */
const UNSHOWN_KINDS: readonly FileKind[] = [
  "deletedTweets",
  "deletedHeaders",
  "articles",
  "encryptedChats",
];

/**
 * What `--restore` clears: only what the export can fill again. So restoring from X's zip, which
 * never has bookmarks, keeps those that were imported from elsewhere.
 */
export function replacedBy(
  source: Export,
  selected: ReadonlySet<Slice>,
): { collections: Collection[]; messages: boolean } {
  const slices = [...selected].filter((slice) =>
    source.files.some((file) => sliceFilledBy(file) === slice),
  );
  const gap = missingFiles(source, new Set(slices)).find(
    ({ kind }) => !UNSHOWN_KINDS.includes(kind),
  );
  if (gap) {
    throw new BirdgateError(
      "incomplete_export",
      `${source.label} lacks its ${gap.name}, so --restore would lose what it holds. Give every zip of the export, or leave out --restore to merge.`,
    );
  }
  return {
    collections: slices.flatMap((slice) => COLLECTION_OF_SLICE.get(slice) ?? []),
    messages: slices.includes("directMessages"),
  };
}

/** Clearing is safe only if every record that should take the old ones' place was read. */
export function refuseLossyRestore(skipped: readonly Skipped[]): void {
  const loss = skipped.find(({ code }) => code === "malformed" || code === "missing_records");
  if (!loss) return;
  throw new BirdgateError(
    "incomplete_export",
    `${loss.count} of the records of ${loss.file} are missing or unreadable, so --restore could lose them. Leave out --restore to merge, or use --select to leave out that file.`,
  );
}

function sliceFilledBy({ kind, name }: DataFile): Slice | undefined {
  if (kind === "capture") return isBookmarksCapture(name) ? "bookmarks" : undefined;
  const isMain = /^(?:tweet|like|bookmark|direct-message|\d{4}_)/.test(name);
  return isMain ? SLICE_OF_KIND[kind] : undefined;
}
