import { BirdgateError } from "../../contract/errors.ts";
import { backUp } from "./maintenance.ts";
import { INITIAL_SCHEMA } from "./migrations/001-initial.ts";
import type { Store } from "./open.ts";

/** "BDGT", in the file's header. */
const APPLICATION_ID = 0x42444754;

export type Migration = (store: Store) => void;

/** The nth makes format n. One that has been released is never edited. */
export const MIGRATIONS: readonly Migration[] = [(store) => store.exec(INITIAL_SCHEMA)];

export const CURRENT_FORMAT = MIGRATIONS.length;

/** The file's format, 0 when it is still empty. Refuses a file that is not ours to change. */
export function readFormat(store: Store, newest = CURRENT_FORMAT): number {
  const header = (name: string): number => Number(store.pragma(name, { simple: true }));
  // One snapshot, or another process's first migration could land between the reads.
  const [format, applicationId, isEmpty] = store.transaction(
    () =>
      [
        header("user_version"),
        header("application_id"),
        store.prepare("SELECT 1 FROM sqlite_schema").get() === undefined,
      ] as const,
  )();

  if (isEmpty && applicationId === 0 && format === 0) return 0;
  if (applicationId !== APPLICATION_ID) {
    throw new BirdgateError(
      "database_foreign",
      `${store.name} is some other program's database. Move it away or set BIRDCLAW_HOME to another folder. If it is birdclaw's, \`birdgate import birdclaw PATH\` copies from it.`,
    );
  }
  if (format > newest) {
    throw new BirdgateError(
      "database_newer",
      `${store.name} has format ${format}, from a newer birdgate; this one reads up to format ${newest}. Upgrade birdgate.`,
    );
  }
  return format;
}

export interface Migrated {
  from: number;
  to: number;
  backup: string | null;
}

/** Brings the file to the newest format, all or nothing, after backing up what it holds. */
export function migrate(store: Store, migrations = MIGRATIONS): Migrated {
  const to = migrations.length;
  const from = readFormat(store, to);
  if (from === to) return { from, to, backup: null };

  const backup = from > 0 ? backUp(store) : null;
  store
    .transaction(() => {
      // Read again under the lock: another process may have been quicker.
      for (const migration of migrations.slice(readFormat(store, to))) migration(store);
      store.pragma(`application_id = ${APPLICATION_ID}`);
      store.pragma(`user_version = ${to}`);
    })
    .immediate();
  return { from, to, backup };
}
