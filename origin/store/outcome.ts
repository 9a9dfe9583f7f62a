import type { Source } from "./records.ts";

/** `added` means new to that account and collection, even if the post itself was known. */
export type Outcome = "added" | "updated" | "unchanged";

export function outcomeOf(isNew: boolean, changed: boolean): Outcome {
  if (isNew) return "added";
  return changed ? "updated" : "unchanged";
}

/** The two columns that say where a row came from. Both can be set. */
export interface Provenance {
  from_export: bigint;
  from_sync: bigint;
}

export const PROVENANCE: Record<Source, Provenance> = {
  export: { from_export: 1n, from_sync: 0n },
  sync: { from_export: 0n, from_sync: 1n },
};
